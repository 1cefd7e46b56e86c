#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(hook, .init = fixture_open, .fini = fixture_close);

#define PATCH(body) "{\"command\": \"*** Begin Patch\\n" body "\\n*** End Patch\\n\"}"
#define SECRET "sk-live-4eC39HqLyjWDarjtT1zdp7dc"

struct tool_use {
    const char *client, *tool, *input;
    const char *id, *cwd; /* May be NULL. */
};

static struct result send_text(const char *client, const char *message)
{
    return child_finish(child_start(ARGV(fixture.program, "hook", client), message));
}

static struct result send(const char *event, struct tool_use use)
{
    return send_text(use.client,
                     format("{\"hook_event_name\": \"%s\", \"session_id\": \"s\", \"cwd\": \"%s\", "
                            "%s\"tool_name\": \"%s\", \"tool_input\": %s}",
                            event, use.cwd ? use.cwd : fixture.workspace,
                            use.id ? format("\"tool_use_id\": \"%s\", ", use.id) : "", use.tool, use.input));
}

static void pass(const char *event, struct tool_use use)
{
    const struct result result = send(event, use);
    cr_assert(result.status == 0 && !*result.err && (!*result.out || strstr(result.out, "brings that back")),
              "%s %s: %s", use.tool, use.input, result.err);
}

/* `cause` is NULL for a call that must pass. */
static void expect_answer(struct tool_use use, const char *cause)
{
    const struct result result = send("PreToolUse", use);
    cr_expect(cause ? result.status == 2 && strstr(result.err, cause) : result.status == 0, "%s %s: %d %s",
              use.tool, use.input, result.status, result.err);
}

static struct tool_use claude(const char *tool, const char *path)
{
    return (struct tool_use){"claude", tool, .input = format("{\"file_path\": \"%s\"}", path), .id = path};
}

static void client_writes(const char *path, const char *text)
{
    pass("PreToolUse", claude("Write", path));
    fixture_write(path, text);
    pass("PostToolUse", claude("Write", path));
}

static const char *user(struct result result)
{
    cr_assert_eq(result.status, 0, "%s%s", result.out, result.err);
    return result.out;
}

static const char *home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

Test(hook, edits_and_commands_are_undone_together)
{
    const char *a = fixture_read("a.txt"), *note = fixture_read("notes/n.md"), *c = fixture_read("src/a.c");
    must_run("echo command > a.txt");
    client_writes("a.txt", "client\n");
    client_writes("notes/n.md", "oops\n");
    client_writes("new/deep/file", "\n");
    client_writes("in/a.c", "through a link\n");
    must_run("echo more >> a.txt");
    cr_expect(strstr(user(SAFESH("log")), "Write notes/n.md"));
    cr_expect(strstr(user(SAFESH("show", "3", "--diff")), "+oops"));
    user(SAFESH("undo", "--since", "1"));
    cr_expect_str_eq(fixture_read("a.txt"), a);
    cr_expect_str_eq(fixture_read("notes/n.md"), note);
    cr_expect_str_eq(fixture_read("src/a.c"), c);
    cr_expect_not(fixture_exists("new"));
}

Test(hook, the_saved_version_stands_without_a_second_call)
{
    const char *note = fixture_read("notes/n.md");
    pass("PreToolUse", claude("Write", "notes/n.md"));
    must_run("touch beside");
    user(SAFESH("log"));
    fixture_write("notes/n.md", "oops\n");
    user(SAFESH("undo", "1"));
    cr_expect_str_eq(fixture_read("notes/n.md"), note);
}

Test(hook, a_call_that_never_ran_is_not_in_the_way)
{
    const char *a = fixture_read("a.txt");
    pass("PreToolUse", claude("Edit", "a.txt"));
    client_writes("a.txt", "second try\n");
    pass("PreToolUse", claude("Edit", "a.txt"));
    must_run("echo more >> a.txt");
    user(SAFESH("undo"));
    cr_expect_str_eq(fixture_read("a.txt"), "second try\n");
    user(SAFESH("undo", "2"));
    cr_expect_str_eq(fixture_read("a.txt"), a);
}

Test(hook, calls_that_overlap_keep_their_own_changes)
{
    const struct tool_use first = {"gemini", "write_file", .input = "{\"file_path\": \"one\"}"},
                          second = {"gemini", "write_file", .input = "{\"file_path\": \"two\"}"};
    pass("BeforeTool", first);
    pass("BeforeTool", second);
    fixture_write("one", "\n");
    fixture_write("two", "\n");
    pass("AfterTool", first);
    pass("AfterTool", second);
    const char *log = user(SAFESH("log", "--json"));
    cr_expect(strstr(strstr(log, "\"made\":1") + 1, "\"made\":1") && strstr(log, "\"client\":\"gemini\""),
              "%s", log);
    user(SAFESH("undo", "1"));
    cr_expect(!fixture_exists("one") && fixture_exists("two"));
}

Test(hook, a_patch_is_one_request)
{
    const char *a = fixture_read("a.txt"), *note = fixture_read("notes/n.md");
    const struct tool_use use = {
        "codex", "apply_patch",
        PATCH("*** Update File: a.txt\\r\\n*** Move to: moved/a.txt\\n@@\\n-x\\n+*** Add File: /etc/x\\n"
              "*** Delete File: notes/n.md"),
        .id = "1"};
    pass("PreToolUse", use);
    fixture_write("moved/a.txt", "x\n");
    cr_assert(unlink("a.txt") == 0 && unlink("notes/n.md") == 0);
    pass("PostToolUse", use);
    user(SAFESH("undo"));
    cr_expect_str_eq(fixture_read("a.txt"), a);
    cr_expect_str_eq(fixture_read("notes/n.md"), note);
    cr_expect_not(fixture_exists("moved"));
}

Test(hook, paths_are_judged_as_the_host_has_them)
{
    cr_assert(symlink(home("photos/new.jpg"), "dangling") == 0 && symlink("/tmp/x", "to-tmp") == 0);
    fixture_write(home(".agents/skills/x/SKILL.md"), "\n");
    const char *const rows[][3] = {
        {"Write", "out/keep.jpg", "path.outside"},
        {"Write", "dangling", "path.outside"},
        {"Write", "to-tmp", "path.outside"},
        {"Write", "/tmp/x", "/tmp of their own"},
        {"Write", "out/../a.txt", "path.dotdot"},
        {"Write", home(".config/safesh/config.yaml"), "path.outside"},
        {"Write", home(".claude/settings.json"), "path.outside"},
        {"Write", home(".claude/projects/p/memory/../../../settings.json"), "path."},
        {"Write", home(".claude/projects/p/s/tool-results/r.txt"), "path.outside"},
        {"Write", home(".agents/skills/x/SKILL.md"), "path.readonly"},
        {"Write", ".git/hooks/pre-commit", "path.protected"},
        {"Edit", ".claude/settings.json", "path.protected"},
        {"Write", "~/x", "path.ambiguous"},
        {"Write", "@a.txt", "path.ambiguous"},
        {"Write", ".mcp.json ", "path.ambiguous"},
        {"Edit", "a.c", "path.ambiguous"},
        {"Read", home(".ssh/id_ed25519"), "path.outside"},
        {"Read", "/proc/self/environ", "path.outside"},
        {"Read", ".env", "safesh's own `read`"},
        {"Edit", ".env", "path.secret"},
        {"Read", ".env.example", NULL},
        {"Read", "/etc/passwd", NULL},
        {"Read", home(".agents/skills/x/SKILL.md"), NULL},
        {"Read", home(".claude/projects/p/s/tool-results/r.txt"), NULL},
        {"Write", home(".claude/projects/p/memory/MEMORY.md"), NULL},
        {"Write", home(".claude/plans/plan.md"), NULL},
        {"Write", "my docs/café.txt", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_answer(claude(rows[i][0], rows[i][1]), rows[i][2]);
    cr_expect(strstr(user(SAFESH("log", "-n", "50")), "Write out/keep.jpg"));
    cr_expect_not(fixture_exists("dangling/") || fixture_exists(home(".claude")));
    expect_answer((struct tool_use){"gemini", "write_file", .input = "{\"file_path\": \"%2emcp.json\"}"},
                  "path.ambiguous");
    expect_answer((struct tool_use){"codex", "apply_patch",
                                    .input = PATCH("*** Update File: a.txt\\n*** Move to: out/a")},
                  "path.outside");
    const struct result shell = send("PreToolUse", (struct tool_use){"copilot", "Bash", .input = "{}"});
    cr_expect(shell.status == 2 && strstr(shell.out, "\"deny\"") && strstr(shell.out, "safesh's `run`"), "%s",
              shell.out);
}

Test(hook, no_profile_opens_the_host)
{
    fixture_configure("profile: container\n");
    expect_answer(claude("Write", "out/keep.jpg"), "path.outside");
    fixture_configure("profile: strict\n");
    expect_answer(claude("Write", "Makefile"), "safesh's own");
}

Test(hook, searches_stay_inside_and_away_from_secrets)
{
    fixture_write(".env", "API_KEY=" SECRET "\n");
    fixture_write("src/.env.local", "OTHER_TOKEN=" SECRET "\n");
    const char *const rows[][3] = {
        {"Grep", "{\"pattern\": \"API_KEY\"}", NULL},
        {"Grep", "{\"pattern\": \"other_tok.n\"}", "path.secret"},
        {"Grep", "{\"pattern\": \"OTHER\", \"glob\": \"**/*.{c,h}\"}", NULL},
        {"Grep", "{\"pattern\": \"OTHER\", \"path\": \"tests\"}", NULL},
        {"Grep", "{\"pattern\": \"API_KEY\", \"glob\": \".env*\"}", "path.secret"},
        {"Grep", "{\"pattern\": \"x\", \"path\": \".env\"}", "path.secret"},
        {"Grep", "{\"pattern\": \"x\", \"path\": \"out\"}", "path.outside"},
        {"Glob", "{\"pattern\": \"**/*.c\", \"path\": null}", NULL},
        {"Glob", "{\"pattern\": \"out/*\"}", "path.outside"},
        {"Glob", "{\"pattern\": \"../photos/*\"}", "path.outside"},
        {"Glob", "{\"pattern\": \"/**/id_*\"}", "path.outside"},
        {"Glob", "{\"pattern\": \"*/../../*\"}", "another folder"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_answer((struct tool_use){"claude", rows[i][0], .input = rows[i][1]}, rows[i][2]);
}

#define LINES "\"output_mode\": \"content\", \"pattern\": "

Test(hook, a_search_shows_no_copy_of_a_secret_value)
{
    fixture_write(".env", "API_KEY=" SECRET "\n");
    /* The value lies across two of the blocks that are read. */
    fixture_write("src/trace.txt", format("untracked\n%*s\n", 65536, SECRET));
    fixture_write("build/out.txt", "ignored " SECRET "\n");
    cr_assert_eq(HOST("git", "init", "-q", "src/inner").status, 0);
    fixture_write("src/inner/a.txt", "nested " SECRET "\n");
    const char *const rows[][4] = {
        {"claude", "Grep", "{" LINES "\"untracked\"}", "trace.txt"},
        {"claude", "Grep", "{" LINES "\"nested\"}", "inner/a.txt"},
        {"claude", "Grep", "{" LINES "\"nowhere\"}", NULL},
        {"claude", "Grep", "{" LINES "\"untracked\", \"glob\": \"*.c\"}", NULL},
        {"claude", "Grep", "{\"pattern\": \"untracked\"}", NULL},
        {"claude", "Grep", "{" LINES "\"ignored\"}", NULL},
        {"claude", "Grep", "{" LINES "\"ignored\", \"glob\": \"**\"}", "out.txt"},
        {"claude", "Grep", "{" LINES "\"ignored\", \"path\": \"build\"}", "out.txt"},
        {"gemini", "grep_search", "{\"pattern\": \"ignored\"}", NULL},
        {"gemini", "grep_search", "{\"pattern\": \"ignored\", \"no_ignore\": true}", "out.txt"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_answer((struct tool_use){rows[i][0], rows[i][1], .input = rows[i][2]}, rows[i][3]);
}

Test(hook, copilot_gets_leave_only_for_what_passes)
{
    struct tool_use use = {"copilot", "Write", .input = "{\"path\": \"new.txt\"}"};
    cr_expect_not_null(strstr(send("PreToolUse", use).out, "\"permissionDecision\":\"allow\""));
    use.input = "{\"path\": \".git/config\"}";
    cr_expect_not_null(strstr(send("PreToolUse", use).out, "\"permissionDecision\":\"deny\""));
}

Test(hook, a_secret_value_is_neither_shown_nor_replaced_by_its_mask)
{
    fixture_write(".env", "API_KEY=" SECRET "\n");
    fixture_write("build/log", "using " SECRET "\n");
    expect_answer(claude("Read", "build/log"), "holds a secret value");
    const char *line = must_run("cat .env");
    const char *input =
        format("{\"file_path\": \".env\", \"content\": \"%.*s\"}", (int)strlen(line) - 1, line);
    expect_answer((struct tool_use){"claude", "Write", .input = input}, "would be lost");
}

Test(hook, bad_input_blocks_with_a_reason)
{
    static const char *const rows[][4] = {
        {"claude", "Teleport", "{}", "no tool of Claude Code"},
        {"claude", "Write", "{}", "names no file"},
        {"claude", "Write", "[]", "not an object"},
        {"claude", "Write", "{\"file_path\": 1}", "not a path"},
        {"claude", "Write", "{\"file_path\": \"a\\u0000b\"}", "cannot read its message"},
        {"claude", "Write", "{", "cannot read its message"},
        {"codex", "apply_patch", "{\"command\": \"--- a\\n+++ b\"}", "Begin Patch"},
        {"codex", "apply_patch", PATCH("+x"), "names no file"},
        {"codex", "apply_patch", PATCH("*** Copy File: a"), "unknown header"},
        {"vim", "Write", "{}", "name one client"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_answer((struct tool_use){rows[i][0], rows[i][1], .input = rows[i][2]}, rows[i][3]);
    cr_expect_eq(send("Stop", claude("Write", "a.txt")).status, 2);
    cr_expect_eq(send_text("claude", "").status, 2);
    const struct result endless = HOST("sh", "-c", "\"$0\" hook claude </dev/zero", fixture.program);
    cr_expect(endless.status == 2 && strstr(endless.err, "32 MiB"), "%s", endless.err);
    fixture_configure("limits: 1\n");
    expect_answer(claude("Read", "a.txt"), "config.yaml");
}

Test(hook, a_change_that_cannot_be_saved_is_blocked)
{
    must_run("true");
    cr_assert_eq(
        HOST("sh", "-c", "for d in ~/.local/state/safesh/*-*/; do rm -rf $d/journal; : >$d/journal; done")
            .status,
        0);
    expect_answer(claude("Write", "a.txt"), "the call is blocked");
}

Test(hook, the_servers_tools_follow_a_sub_agent_into_its_worktree)
{
    const char *tree = format("%s/.claude/worktrees/fix", fixture.workspace);
    cr_assert(HOST("git", "worktree", "add", tree, "topic").status == 0 &&
              setenv("CLAUDE_PROJECT_DIR", fixture.workspace, 1) == 0);
    const char *const rows[][3] = {
        {"mcp__safesh__run", "{\"command\": \"ls\"}", format("{\"command\":\"ls\",\"cwd\":\"%s\"}", tree)},
        {"mcp__safesh__run", "{\"cwd\": \"src\"}", format("{\"cwd\":\"%s/src\"}", tree)},
        {"mcp__safesh__edit", "{\"path\": \"a.txt\"}", format("{\"path\":\"%s/a.txt\"}", tree)},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct result result =
            send("PreToolUse", (struct tool_use){"claude", rows[i][0], rows[i][1], .cwd = tree});
        cr_expect(strstr(result.out, format("\"updatedInput\":%s", rows[i][2])), "%s", result.out);
        pass("PreToolUse", (struct tool_use){"claude", rows[i][0], .input = rows[i][1]});
    }
    pass("PreToolUse",
         (struct tool_use){"claude", "mcp__safesh__read", "{\"path\": \"/tmp/x\"}", .cwd = tree});
}

Test(hook, the_servers_undo_takes_its_own_clients_edit)
{
    static const char undo[] =
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"undo\"}}\n";
    client_writes("mine", "\n");
    /* Under a shell, the server has another client. */
    child_finish(child_start(ARGV("sh", "-c", "\"$0\" mcp; :", fixture.program), undo));
    cr_expect(fixture_exists("mine"));
    const struct result result = child_finish(child_start(ARGV(fixture.program, "mcp"), undo));
    cr_expect_not(fixture_exists("mine"), "%s", result.out);
}

Test(hook, a_write_over_an_only_copy_is_lost_work)
{
    pass("PreToolUse", claude("Write", "notes/n.md"));
    fixture_write("notes/n.md", "something else\n");
    cr_expect(strstr(send("PostToolUse", claude("Write", "notes/n.md")).out, "`safesh undo 1`"));
    client_writes("notes/n.md", "and again\n");
    const char *report = SAFESH("report").out;
    cr_expect(strstr(report, "Lost work (1)") && strstr(report, "Write notes/n.md"), "%s", report);
}
