#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(init, .init = fixture_open, .fini = fixture_close);

#define CODEX ".codex/config.toml"
#define GEMINI ".gemini/settings.json"
#define OPENCODE ".config/opencode/opencode.json"
#define CLAUDE ".claude/settings.json"
#define BOM "\xEF\xBB\xBF"

struct sample {
    const char *client, *file, *text, *want;
};

static const char *home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

static const char *succeed(struct result result)
{
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

static void expect_in(const char *text, const char *part)
{
    cr_expect(text && strstr(text, part), "no `%s` in:\n%s", part, text);
}

static void expect_text(const char *file, const char *text)
{
    cr_expect_str_eq(fixture_read(home(file)), text);
}

static void change(const char *file, const char *old, const char *new)
{
    const char *text = fixture_read(home(file)), *at = strstr(text, old);
    cr_assert_not_null(at, "no `%s` in:\n%s", old, text);
    fixture_write(home(file), format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
}

Test(init, a_fresh_home_is_set_up_once_and_left_clean)
{
    static const struct sample samples[] = {
        {"claude", ".claude.json", NULL, "\"Bash\""},
        {"codex", CODEX, NULL, "shell_tool = false"},
        {"gemini", GEMINI, NULL, "run_shell_command"},
        {"opencode", OPENCODE, NULL, "permission.bash: \"deny\""},
        {"cursor", ".cursor/mcp.json", NULL, "beforeShellExecution"},
    };
    for (const struct sample *each = samples; each < samples + COUNT_OF(samples); each++) {
        expect_in(succeed(SAFESH("init", each->client, "--dry-run")), each->want);
        cr_expect(!fixture_exists(home(each->file)));
        expect_in(succeed(SAFESH("init", each->client)), "stay outside safesh");
        const char *first = fixture_read(home(each->file));
        expect_in(first, fixture.program);
        cr_expect_null(strstr(succeed(SAFESH("init", each->client)), "Changed"));
        expect_in(succeed(SAFESH("init", each->client, "--remove", "--dry-run")), each->want);
        expect_text(each->file, first);
        succeed(SAFESH("init", each->client, "--remove"));
        cr_expect(!fixture_exists(home(each->file)), "%s", each->file);
    }
    cr_expect(!fixture_exists(home(".gemini/policies/safesh.toml")));
}

Test(init, removal_gives_back_the_same_bytes)
{
    static const struct sample samples[] = {
        {"gemini", GEMINI, "{\"n\":12345678901234567890,\"f\":1.10,\"s\":\"\\u00e9}\"}",
         "12345678901234567890,\"f\":1.10,\"s\":\"\\u00e9}\","},
        {"gemini", GEMINI, BOM "{\r\n\t\"mcpServers\": {\r\n\t\t\"x\": {}\r\n\t}\r\n}\r\n",
         "{},\r\n\t\t\"safesh\": {\r\n\t\t\t\"command\""},
        {"gemini", GEMINI, "{\"mcpServers\":{\"safesh\":{\"command\":\"old\"}}}", "\"trust\": true"},
        {"gemini", GEMINI, "{}\n", "\"trust\": true"},
        {"claude", CLAUDE, "{\"permissions\": {\"allow\": [], \"deny\": [\"Bash\"]}}",
         "[\"Bash\",\"Monitor\""},
        {"opencode", OPENCODE, "{\"permission\": {\"bash\": {\"*\": \"ask\"}}}", "\"bash\": \"deny\"}"},
        {"opencode", OPENCODE "c", "{\"model\": \"m\"}", "\"bash\": \"deny\""},
        {"codex", CODEX, "[features]\nx = true\n\n[tui]\n", "x = true\nshell_tool = false # safesh init\n\n"},
        {"codex", CODEX, BOM "[ \"features\" ] # mine\r\nshell_tool = true\r\n",
         "init: shell_tool = true\r\nshell_tool = false # safesh init\r\n"},
        {"codex", CODEX, "a = \"\"\"\n[features]\n\"\"\"\nb = [\n['features'], # ]\n]\n",
         "]\n[features] # safesh"},
        {"codex", CODEX, "[mcp_servers.safesh]\nargs = [\n  'x',\n]\n", "init: ]\nargs = [\"mcp\"]"},
        {"codex", CODEX, "[features]\nshell_tool = false\n", "false\n[mcp_servers.safesh]"},
    };
    for (const struct sample *each = samples; each < samples + COUNT_OF(samples); each++) {
        fixture_write(home(each->file), each->text);
        succeed(SAFESH("init", each->client));
        const char *text = fixture_read(home(each->file));
        expect_in(text, each->want);
        struct error error;
        cr_expect(equals(each->file, CODEX) || json_parse_object(&fixture.arena, text, strlen(text), &error));
        succeed(SAFESH("init", each->client));
        expect_text(each->file, text);
        succeed(SAFESH("init", each->client, "--remove"));
        expect_text(each->file, each->text);
    }
}

Test(init, a_file_that_cannot_be_edited_is_left_with_text_to_paste)
{
    static const struct sample samples[] = {
        {"gemini", GEMINI, "{ // mine\n}", "not valid JSON"},
        {"gemini", GEMINI, "{\"a\": ", "not valid JSON"},
        {"opencode", OPENCODE, "{\"permission\": \"allow\"}", "\"permission\" is not an object"},
        {"codex", CODEX, "features = { x = true }\n", "without a [features] line"},
        {"codex", CODEX, "features.x = true\n", "without a [features] line"},
        {"codex", CODEX, "[mcp_servers]\nsafesh = { command = 'x' }\n",
         "without a [mcp_servers.safesh] line"},
        {"codex", CODEX, "a = 1\nb = \"open\n", "line 2"},
        {"codex", CODEX, "a = 1\r[features]\r", "line 1"},
        {"codex", CODEX, "a =\n", "line 1"},
        {"codex", CODEX, "[features\n", "line 1"},
    };
    for (const struct sample *each = samples; each < samples + COUNT_OF(samples); each++) {
        fixture_write(home(each->file), each->text);
        const struct result result = SAFESH("init", each->client);
        cr_expect_eq(result.status, 125, "%s", each->text);
        expect_in(result.err, each->want);
        expect_in(result.out, fixture.program);
        cr_expect_null(strstr(result.out, "shell is off"));
        expect_text(each->file, each->text);
    }
}

Test(init, later_changes_by_the_user_survive_removal)
{
    succeed(SAFESH("init", "codex"));
    change(CODEX, "[mcp_servers", "mine = true\n[projects.\"/a\"]\nx = 1\n[mcp_servers");
    change(CODEX, "required", "enabled = true\nrequired");
    succeed(SAFESH("init", "codex", "--remove"));
    expect_text(CODEX, "[features]\nmine = true\n[projects.\"/a\"]\nx = 1\n");

    succeed(SAFESH("init", "opencode"));
    change(OPENCODE, "\"deny\"", "\"ask\"");
    succeed(SAFESH("init", "opencode", "--remove"));
    expect_text(OPENCODE, "{\n  \"permission\": {\n    \"bash\": \"ask\"\n  }\n}\n");

    succeed(SAFESH("init", "cursor"));
    change(".cursor/hooks.json", "\"before", "\"stop\": [], \"before");
    succeed(SAFESH("init", "cursor", "--remove"));
    expect_text(".cursor/hooks.json", "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": []\n  }\n}\n");
}

Test(init, a_linked_dotfile_keeps_its_link_and_mode)
{
    fixture_write(home("dotfiles/claude.json"), "{}");
    cr_assert_eq(chmod(home("dotfiles/claude.json"), 0640), 0);
    cr_assert_eq(symlink("dotfiles/claude.json", home(".claude.json")), 0);
    succeed(SAFESH("init", "claude"));
    expect_in(fixture_read(home("dotfiles/claude.json")), fixture.program);
    struct stat status;
    cr_expect(lstat(home(".claude.json"), &status) == 0 && S_ISLNK(status.st_mode));
    cr_expect(stat(home(".claude.json"), &status) == 0 && (status.st_mode & ACCESSPERMS) == 0640);

    cr_assert_eq(chmod(home("dotfiles/claude.json"), 0440), 0);
    expect_in(SAFESH("init", "claude", "--remove").err, "read-only");
}

Test(init, the_server_gets_the_users_options_limits_and_variables)
{
    fixture_configure("limits:\n  max_timeout: 2h\npackages:\n  reviewer:\n    api: anthropic\n");
    cr_assert_eq(setenv("CODEX_HOME", home("elsewhere"), 1), 0);
    succeed(SAFESH("init", "codex", "--profile", "strict"));
    const char *text = fixture_read(home("elsewhere/config.toml"));
    expect_in(text, "args = [\"mcp\",\"--profile=strict\"]");
    expect_in(text, "tool_timeout_sec = 8400");
    expect_in(text, "\"XDG_STATE_HOME\"");
    expect_in(text, "\"ANTHROPIC_API_KEY\"");
    succeed(SAFESH("init", "gemini"));
    expect_in(fixture_read(home(GEMINI)), "\"ANTHROPIC_API_KEY\": \"${ANTHROPIC_API_KEY}\"");
}

Test(init, doctor_checks_each_client_that_has_safesh)
{
    succeed(SAFESH("init", "codex"));
    succeed(SAFESH("init", "opencode"));
    change(OPENCODE, "\"deny\"", "\"allow\"");
    const char *out = succeed(SAFESH("doctor"));
    expect_in(out, "ok    codex");
    expect_in(out, "lacks permission.bash: \"deny\"");
    cr_expect_null(strstr(out, "gemini"));
}

Test(init, an_unknown_client_gets_the_list)
{
    const struct result result = SAFESH("init", "vim");
    cr_expect_eq(result.status, 125);
    expect_in(result.err, "claude, codex, gemini, opencode, cursor");
}
