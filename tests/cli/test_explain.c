#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(explain, .init = fixture_open, .fini = fixture_close);

static void expect_parts(struct result result, const char *const *parts)
{
    cr_expect_eq(result.status, 0, "%s", result.err);
    for (; *parts; parts++)
        cr_expect(strstr(result.out, *parts), "no `%s` in %.2000s", *parts, result.out);
}

Test(explain, shows_rules_roles_inner_commands_and_grants)
{
    expect_parts(SAFESH("rules", "explain", "timeout 5 rm -r build 2> log"),
                 ARGV("timeout  (", ".yaml:", "\n  rm  (", "delete     build\n", "redirection: 2> log\n",
                      "grants: workspace\n", "verdict: allow"));
    fixture_configure("secrets: {mask: false}\n");
    expect_parts(SAFESH("rules", "explain", "--json", "--", "nice", "cat", "-n", ".env"),
                 ARGV("\"code\":\"path.secret\"", "\"program\":\"cat\",\"depth\":1,\"file\":", "\"line\":",
                      "{\"text\":\".env\",\"role\":\"read\"}"));
    expect_parts(SAFESH("rules", "explain", "frob $'\\e'"), ARGV("(no rule)", "$'\\x1b'", "verdict: ask"));
    expect_parts(SAFESH("rules", "explain", "ls | wc"), ARGV("verdict: deny (syntax.pipe)"));
    cr_expect_eq(SAFESH("rules", "explain").status, 125);
    cr_expect_str_empty(SAFESH("pending").out);
}

Test(explain, lists_the_users_rules_with_the_built_in_ones)
{
    fixture_write(format("%s/.config/safesh/rules.d/frob.yaml", fixture.home),
                  "programs: [frob]\ndecision: ask\nreason: it frobs\nexamples: {ask: [frob]}\n");
    expect_parts(SAFESH("rules", "list"), ARGV("\ncat ", "\nfrob ", "rules.d/frob.yaml:1\n"));
    expect_parts(SAFESH("rules", "list", "--json"),
                 ARGV("{\"program\":\"frob\",\"decision\":\"ask\",\"reason\":\"it frobs\""));
}
