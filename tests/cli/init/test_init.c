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
        {"copilot", ".copilot/hooks/safesh.json", NULL, "hook copilot || exit 2"},
        {"qwen", ".qwen/settings.json", NULL, "run_shell_command"},
        {"cline", ".cline/data/settings/cline_mcp_settings.json", NULL, "run_commands"},
        {"crush", ".config/crush/crush.json", NULL, "multiedit"},
        {"kilo", ".config/kilo/plugins/safesh.js", NULL, "tool.execute.before"},
        {"pi", ".pi/agent/extensions/safesh.js", NULL, "shellPath"},
    };
    for (const struct sample *each = samples; each < samples + COUNT_OF(samples); each++) {
        expect_in(succeed(SAFESH("init", each->client, "--dry-run")), each->want);
        cr_expect(!fixture_exists(home(each->file)));
        expect_in(succeed(SAFESH("init", each->client)), "Its file tools are");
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
        {"opencode", OPENCODE, "{\"permission\": {\"bash\": {\"*\": \"ask\"}}}", "\"bash\": \"deny\","},
        {"claude", CLAUDE, "{\"hooks\": {\"PreToolUse\": [{\"hooks\": []}]}}",
         "[{\"hooks\": []},{\"matcher\""},
        {"opencode", OPENCODE "c", "{\"model\": \"m\"}", "\"bash\": \"deny\""},
        {"codex", CODEX, "[features]\nx = true\n\n[tui]\n", "x = true\nshell_tool = false # safesh init\n\n"},
        {"codex", CODEX, BOM "[ \"features\" ] # mine\r\nshell_tool = true\r\n",
         "init: shell_tool = true\r\nshell_tool = false # safesh init\r\n"},
        {"codex", CODEX, "a = \"\"\"\n[features]\n\"\"\"\nb = [\n['features'], # ]\n]\n",
         "]\n[features] # safesh"},
        {"codex", CODEX, "[mcp_servers.safesh]\nargs = [\n  'x',\n]\n",
         "init: ]\nargs = [\"mcp\",\"codex\"]"},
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
    expect_in(text, "args = [\"mcp\",\"codex\",\"--profile=strict\"]");
    expect_in(text, "tool_timeout_sec = 8400");
    expect_in(text, "\"XDG_STATE_HOME\"");
    expect_in(text, "\"ANTHROPIC_API_KEY\"");
    succeed(SAFESH("init", "gemini"));
    expect_in(fixture_read(home(GEMINI)), "\"ANTHROPIC_API_KEY\": \"${ANTHROPIC_API_KEY}\"");
}

static const char *failing_doctor(void)
{
    const struct result result = SAFESH("doctor");
    cr_expect_eq(result.status, 125, "%s", result.out);
    return result.out;
}

Test(init, doctor_checks_each_client_that_has_safesh)
{
    succeed(SAFESH("init", "qwen"));
    succeed(SAFESH("init", "opencode"));
    change(OPENCODE, "\"deny\"", "\"allow\"");
    const char *out = failing_doctor();
    expect_in(out, "ok    qwen");
    expect_in(out, "lacks permission.bash: \"deny\"");
    cr_expect_null(strstr(out, "gemini"));
}

Test(init, an_unknown_client_gets_the_list)
{
    const struct result result = SAFESH("init", "vim");
    cr_expect_eq(result.status, 125);
    expect_in(result.err, "claude, codex, gemini, opencode, cursor");
}

Test(init, with_no_name_it_lists_what_is_installed)
{
    fixture_write(home("bin/crush"), "");
    cr_assert(chmod(home("bin/crush"), 0755) == 0 && setenv("PATH", home("bin"), 1) == 0);
    succeed(SAFESH("init", "codex"));
    succeed(SAFESH("init", "pi"));
    cr_expect_str_eq(succeed(SAFESH("init", "--json")),
                     "{\"client\":\"codex\",\"title\":\"Codex\",\"state\":\"needs your trust\"}\n"
                     "{\"client\":\"crush\",\"title\":\"Crush\",\"state\":\"not set up\"}\n"
                     "{\"client\":\"pi\",\"title\":\"pi\",\"state\":\"set up\"}\n");
    expect_in(succeed(SAFESH("init")), "Not found here: claude, gemini");
}

Test(init, new_options_replace_the_old_hook)
{
    for (const char *const *client = ARGV("claude", CLAUDE, "opencode", ".config/opencode/plugins/safesh.js");
         *client; client += 2) {
        succeed(SAFESH("init", client[0], "--profile", "strict"));
        expect_in(fixture_read(home(client[1])), "--profile=strict");
        expect_in(SAFESH("init", client[0]).err, "the last init had `--profile=strict`");
        cr_expect_null(strstr(fixture_read(home(client[1])), "strict"));
        succeed(SAFESH("init", client[0], "--remove"));
        cr_expect_not(fixture_exists(home(client[1])));
    }
    expect_in(SAFESH("init", "pi", "--profile", "strict").err, "no options");
}

/* The shell stands for Codex, with `flags` on its command line. */
static const char *tools_for_codex(const char *flags)
{
    const char *list = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}\n";
    const char *line = format("exec sh -c '\"$0\" mcp codex; :' \"$0\" %s", flags);
    return succeed(child_finish(child_start(ARGV("sh", "-c", line, fixture.program), list)));
}

Test(init, the_server_offers_no_tools_while_codex_would_skip_the_hooks)
{
    succeed(SAFESH("init", "codex"));
    expect_in(tools_for_codex(""), "/hooks, and trust");
    expect_in(tools_for_codex("--dangerously-bypass-hook-trust"), "inputSchema");
    for (const char *const *event = ARGV("pre_tool_use", "post_tool_use"); *event; event++)
        fixture_write(home(CODEX), format("%s[hooks.state.\"%s:%s:0:0\"]\ntrusted_hash = \"sha256:0\"\n",
                                          fixture_read(home(CODEX)), home(".codex/hooks.json"), *event));
    expect_in(tools_for_codex("exec 'explain --disable hooks'"), "inputSchema");
    expect_in(tools_for_codex("exec --disable hooks"), "Take out --disable hooks");
    fixture_write(".codex/config.toml", "features.hooks = false\n");
    expect_in(tools_for_codex(""), "Take out features.hooks");
    fixture_write(".codex/config.toml", "");
    fixture_write(home(".codex/hooks.json"), "{}");
    expect_in(tools_for_codex(""), "safesh init codex");
    expect_in(SAFESH("mcp", "vim").err, "name one client");
}

Test(init, doctor_finds_that_pi_leaves_the_extension_out)
{
    fixture_write(home(".pi/agent/settings.json"), "{\"extensions\": [\"-extensions/safesh.js\"]}");
    succeed(SAFESH("init", "pi"));
    expect_in(failing_doctor(), "its hooks are off");
}

Test(init, doctor_fails_until_codex_trusts_the_hooks)
{
    fixture_write(home(".codex/hooks.json"), "{\"hooks\": {\"PreToolUse\": [{\"hooks\": []}]}}");
    expect_in(succeed(SAFESH("init", "codex")), "/hooks, and trust");
    for (const char *const *place = ARGV("pre_tool_use:0", "post_tool_use:0", "pre_tool_use:1"); *place;
         place++) {
        expect_in(failing_doctor(), "/hooks, and trust");
        fixture_write(home(CODEX), format("%s[hooks.state.\"%s:%s:0\"]\ntrusted_hash = \"sha256:0\"\n",
                                          fixture_read(home(CODEX)), home(".codex/hooks.json"), *place));
    }
    expect_in(succeed(SAFESH("doctor")), "ok    codex");
    cr_expect_null(strstr(succeed(SAFESH("init", "codex")), "trust"));
    /* The trust was for the old command. The user's own hook keeps its record. */
    expect_in(succeed(SAFESH("init", "codex", "--profile", "strict")), "/hooks, and trust");
    expect_in(fixture_read(home(CODEX)), "pre_tool_use:0:0");
}

Test(init, doctor_finds_hooks_that_are_off_and_agents_with_no_shell)
{
    succeed(SAFESH("init", "claude"));
    fixture_write(".claude/agents/tester.md",
                  "---\r\nname: tester\r\ntools: Read, Bash(npm test:*)\r\n---\r\n");
    fixture_write(home(".claude/agents/list.md"), "---\ntools:\n  - Bash\nmodel: mcp__safesh__run\n---\n");
    fixture_write(".claude/agents/fine.md", "---\ntools: [Bash, mcp__safesh__*]\n---\n");
    fixture_write(".claude/agents/reader.md", "---\ntools: Read\n---\nBash\n");
    const char *out = succeed(SAFESH("doctor"));
    cr_expect(strstr(out, "tester.md") && strstr(out, "list.md") && !strstr(out, "fine.md") &&
                  !strstr(out, "reader.md"),
              "%s", out);
    fixture_write(".claude/settings.local.json", "{\"disableAllHooks\": true}");
    expect_in(failing_doctor(), "disableAllHooks");
}

/* The settings and the receipt are those that version 0.1.0 wrote. */
Test(init, the_first_releases_setup_is_upgraded_and_removed)
{
    const char *sample = fixture_read(format("%s/tests/cli/init/version-1.txt", fixture.source));
    cr_assert_not_null(sample);
    for (int upgrade = 0; upgrade < 2; upgrade++) {
        cr_assert_eq(child_finish(child_start(ARGV("sh", "-e"), sample)).status, 0);
        expect_in(failing_doctor(), "safesh init claude");
        if (upgrade) {
            succeed(SAFESH("init", "claude"));
            expect_in(succeed(SAFESH("doctor")), "ok    claude");
        }
        succeed(SAFESH("init", "claude", "--remove"));
        expect_text(CLAUDE, "{\"permissions\": {\"deny\": [\"WebFetch\"]}}\n");
        cr_expect_not(fixture_exists(home(".claude.json")));
    }
}
