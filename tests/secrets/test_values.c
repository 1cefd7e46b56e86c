#include "base/text.h"
#include "secrets/file.h"

#include <criterion/criterion.h>

#define TOKEN "9fQ2xL7pVb4Zr8Tn0kD"

/* `want` has each value once, in order, with `|` between them. */
static const struct {
    const char *name, *text, *want;
} rows[] = {
    {".env", "PORT=3000\nNODE_ENV=development\nDB_PASSWORD=postgres\nURL=https://api.example.com/v1/items\n",
     ""},
    {".env", "KEY_FILE=certs/server.key\nAUTH_PROVIDER=azure-ad\nTOKEN=${CI_TOKEN}\nSECRET=$OTHER_ONE\n", ""},
    {".env", "NEXT_PUBLIC_KEY=" TOKEN "\nGIT_SHA=3f9a0c1d2e4b5a6f7c8d\nBUCKET=my-company-assets-2024\n", ""},
    {".env", "\357\273\277API_KEY=s3cret\r\nexport dbPass = 'two words'  \r\n", "s3cret|two words"},
    {".env", "ANYTHING=" TOKEN " # why\n# OLD_TOKEN=hunter22\n", TOKEN "|hunter22"},
    {".env", "SECRET=\"a\\\"b#c d1\" # why\nPASSWORD=correcthorsebattery",
     "a\\\"b#c d1|a\"b#c d1|correcthorsebattery"},
    {".env", "DATABASE_URL=postgres://app:p%40ss/w0rd@db:5432/app\n", "p%40ss/w0rd|p@ss/w0rd"},
    {".env", "HOME_URL=https://example.com:8443/users/@someone\n", ""},
    {".env", "SLACK_WEBHOOK_URL=https://hooks.example.com/services/" TOKEN "\n", TOKEN},
    {".env", "SENTRY_DSN=https://" TOKEN "@errors.example.com/4\n", TOKEN},
    {".env", "DB=Server=db;User Id=sa;Password=Tr0ub4dor;\n", "Tr0ub4dor"},
    {".env", "AUTH=Bearer " TOKEN "\n", "Bearer " TOKEN "|" TOKEN},
    {".env", "SECRET=\"line one 1\r\n# line 2\nline: 3\"\nNAME=some-name\n", "line one 1|# line 2|line: 3"},
    {".env", "SECRET=\"line-1\\nline-2\"\n", "line-1\\nline-2|line-1|line-2"},
    {".env", "TOKEN=hunter22\t# why\nPASS=hunter33#44\n", "hunter22|hunter33#44|hunter33"},
    {".env", "PASS='it'\\''s-1'\nDBPASS=a\\$b-c1\n", "it'\\''s-1|it's-1|a\\$b-c1|a$b-c1"},
    {".env", "PASSWORD=${OTHER:-hunter22}\nset -gx TOKEN fish-123\n", "hunter22|fish-123"},
    {".env", "A=ghp_abcdefghijklmnopq\nB=ab1cdefghijklmnopqrstuv\nC=AbstractSingletonProxyFactory2\n",
     "ghp_abcdefghijklmnopq|ab1cdefghijklmnopqrstuv"},
    {".env", "SECRET=/aB1cd/efg\nKEY=/etc/ssl/a.key\nDB=me:hunter22@tcp(db:3306)/app\n",
     "/aB1cd/efg|hunter22"},
    {".env", "ACCOUNT='{\"user\": \"some-one\", \"token\": \"hunter22\"}'\n", "hunter22"},
    {".env.yaml",
     "password: >-\n  two words\nkeys:\n- one-1234\nauth:\n  prod: pw-12345\n  user: some-one\nzone: "
     "west-1\n",
     "two words|one-1234|pw-12345"},
    {".pypirc", "[pypi]\npassword =\n  pypi-AgEI\n[test-pypi]\n", "pypi-AgEI"},
    {".netrc", "default login me password \"two words\"\n", "two words"},
    {"credentials.json",
     "{\"passwords\": {\"prod\": \"a\\u0026b-12\"}, \"zone\": \"west-1\", \"key\": 123456789}",
     "a\\u0026b-12|a&b-12|123456789"},
    {"prod.tfvars", "password = <<-EOT\ntwo words\nEOT\nzone = \"west-1\"\n", "two words"},
    {".env", "TOOLS=/nix/store/0c2k9x7w1m5q8z3r6v4b2n7j9h1f5d3s-go\nPRIVATE_IP=10.0.0.7\n", ""},
    {".env", "PASSWORD=<<pw-1\nZONE=west-1\n", "<<pw-1"},
    {".npmrc", "registry=https://npm.example.com/\n//npm.example.com/:_authToken=npm_abc1\n", "npm_abc1"},
    {".pypirc", "[pypi]\nusername = __token__\npassword: pypi-AgEI\n", "pypi-AgEI"},
    {".netrc", "machine example.com login someone1 password pa=ss1\n", "pa=ss1"},
    {"credentials.json",
     "{\"client_id\":\"" TOKEN "\",\"client_secret\":\"GOC-abcd\",\"keys\":[\"one-1234\"]}",
     "GOC-abcd|one-1234"},
    {"credentials.json",
     "{\"private_key\": \"-----BEGIN PRIVATE KEY-----\\nMIIEvQIBADANBgkqhkiG\\n9w0BAQEFAASCBKcw==\\n-----END "
     "PRIVATE KEY-----\\n\"}",
     "MIIEvQIBADANBgkqhkiG|9w0BAQEFAASCBKcw=="},
    {"terraform.tfstate",
     "\"db_password\": {\n \"value\": \"pw-12345\",\n \"type\": \"string\"\n},\n\"id\": "
     "\"i-0a1b2c3d4e5f6a7b8\"",
     "pw-12345"},
    {"prod.tfvars", "region = \"eu-west-1\"\ndb = { user = \"admin-1\", password = \"pw-12345\" }\n",
     "pw-12345"},
    {"master.key", "3f9a0c1d2e4b5a6f7c8d9e0f1a2b3c4d\n", "3f9a0c1d2e4b5a6f7c8d9e0f1a2b3c4d"},
    {"named-by-the-user.yaml", "port: 5432\nmode: fast\ncustomer: Example Ltd\n", "Example Ltd"},
};

Test(values, are_told_from_other_settings)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ARENA_SCOPED(arena);
        const struct secret_file file =
            secret_file_of_text(&arena, arena_printf(&arena, "/app/%s", rows[i].name), rows[i].text);
        struct strings distinct = {0};
        VEC_EACH (value, &file.values)
            if (!strings_contain(&distinct, *value))
                strings_add(&arena, &distinct, *value);
        const char *got = strings_join(&arena, &distinct, "|");
        cr_expect_str_eq(got, rows[i].want, "%s gave: %s", rows[i].text, got);
    }
}

Test(values, only_settings_have_a_masked_copy)
{
    ARENA_SCOPED(arena);
    cr_expect(secret_file_of_text(&arena, "/app/.env", "stray line\nA=1\n").maskable);
    cr_expect(secret_file_of_text(&arena, "/app/mine.ini", "# why\n[db]\nuser = me\n").maskable);
    cr_expect_not(secret_file_of_text(&arena, "/app/mine.txt", "the door code is 1234\n").maskable);
    cr_expect_not(secret_file_of_text(&arena, "/app/raw.key", "c2VjcmV0=\n").maskable);
}
