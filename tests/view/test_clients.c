#include "base/text.h"
#include "tests/support/fixture.h"
#include "view/clients.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(client_view, .init = fixture_open, .fini = fixture_close);

#define TREE ".claude/worktrees/fix"

static const char *home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

static const char *git(const char *line)
{
    const struct result result = HOST("sh", "-c", format("git %s", line));
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

/* As project code, whose paths the gate cannot see. */
static bool script_can_write(const char *path)
{
    fixture_write("try.sh", format("mkdir -p \"$(dirname '%s')\" && echo changed >'%s'\n", path, path));
    SAFESH("-c", "sh try.sh");
    const char *text = fixture_read(path);
    return text && equals(text, "changed\n");
}

static const char *scripts_of(const char *settings, bool is_toml)
{
    struct strings scripts = {0};
    clients_scan_settings(&fixture.arena, "/home/me", settings, is_toml, &scripts);
    return strings_join(&fixture.arena, &scripts, "|");
}

Test(client_view, only_what_a_hook_runs_is_its_script)
{
    static const char *const rows[][2] = {
        {"sh scripts/a.sh src/a.c", "scripts/a.sh"},
        {"\\\"$CLAUDE_PROJECT_DIR\\\"/a.sh", "a.sh"},
        {"\\\"${CLAUDE_PROJECT_DIR}/my hooks/a.sh\\\" --fix", "my hooks/a.sh"},
        {"/usr/bin/python3 -u \\\"$(git rev-parse --show-toplevel)/a.py\\\"", "a.py"},
        {"X=1 timeout 5 uv run --with rich a.py || ./b", "a.py|./b"},
        {"jq -r .tool_input.file_path | ~/bin/fmt >> log/hooks.txt 2>&1", "/home/me/bin/fmt"},
        {"bash -c 'cd tools && node a.js; ./b.sh'", "tools/a.js|tools/./b.sh"},
        {"if test -f a.txt; then . ./a.sh; fi", "./a.sh"},
        {"a.sh", ""},
        {"npx prettier --write src/a.ts", ""},
        {"python -m pytest tests/test_a.py", ""},
        {"python -c \\\"open('src/a.c')\\\"", ""},
        {"node_modules/.bin/tsc -p tsconfig.json", ""},
        {"cat notes/n.md", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *found =
            scripts_of(format("{\"hooks\": {\"Stop\": [{\"command\": \"%s\"}]}}", rows[i][0]), false);
        cr_expect_str_eq(found, rows[i][1], "%s: %s", rows[i][0], found);
    }
    cr_expect_str_eq(
        scripts_of(
            "\xef\xbb\xbf{ // mine\r\n\"statusLine\": {\"command\": \"node\", \"args\": [\"a b.js\",]},"
            "\"mcpServers\": {\"x\": {\"command\": \"./server\"}}}",
            false),
        "a b.js");
    cr_expect_str_eq(
        scripts_of("[mcp_servers.x]\ncommand = './server'\n[[hooks.Stop.hooks]]\r\ncommand = 'sh a.sh'\r\n"
                   "[[hooks.Stop.hooks]]\ncommand=\"./b\" # mine\n",
                   true),
        "a.sh|./b");
}

Test(client_view, a_hooks_script_is_protected)
{
    fixture_write(".claude/settings.json",
                  "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"sh src/fmt.sh src/a.c\"}]}]}}");
    fixture_write(home(".gemini/settings.json"),
                  "{\"hooks\": {\"AfterTool\": [{\"command\": \"$GEMINI_PROJECT_DIR/later\"}]}}");
    fixture_write(home(".copilot/hooks/mine.json"), "{\"hooks\": {\"agentStop\": [{\"bash\": \"./last\"}]}}");
    fixture_write("src/fmt.sh", "true\n");
    cr_expect_not(script_can_write("last"));
    cr_expect_not(script_can_write("src/fmt.sh"));
    cr_expect_not(script_can_write("later"));
    cr_expect(script_can_write("src/a.c"));
}

Test(client_view, skills_are_readable_and_the_rest_is_not)
{
    static const char *const files[] = {".agents/skills/x/SKILL.md",
                                        ".claude/plugins/cache/p/run.sh",
                                        ".claude/plugins/data/token",
                                        ".codex/auth.json",
                                        ".codex/skills/y/SKILL.md",
                                        "code/mine/SKILL.md",
                                        "code/other"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        fixture_write(home(files[i]), "text\n");
    cr_assert_eq(symlink("../../code/mine", home(".codex/skills/mine")), 0);
    cr_assert_eq(symlink("../../photos", home(".codex/skills/photos")), 0);
    cr_assert_eq(symlink(".", home(".claude/skills")), 0);
    cr_expect_str_eq(
        must_run(
            "cat ~/.agents/skills/x/SKILL.md ~/.claude/plugins/cache/p/run.sh ~/.codex/skills/mine/SKILL.md"),
        "text\ntext\ntext\n");
    static const struct verdict_row rows[] = {
        {"path.outside", "cat ~/.codex/auth.json"},
        {"path.outside", "ls ~/.claude"},
        {"path.outside", "cat ~/.claude/plugins/data/token"},
        {"path.outside", "cat ~/code/other"},
        {"path.outside", "cat ~/.codex/skills/photos/keep.jpg"},
        {"path.readonly", "touch ~/.agents/skills/x/SKILL.md"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(client_view, a_worktree_is_project_space_with_the_same_protections)
{
    git("worktree add -q " TREE " topic");
    cr_expect(script_can_write(TREE "/a.txt"));
    for (const char *const *name =
             ARGV(TREE "/.git", TREE "/.mcp.json", TREE "/.claude/settings.json", ".claude/x");
         *name; name++)
        cr_expect_not(script_can_write(*name), "%s", *name);
    cr_expect_eq(SAFESH("--cwd", TREE, "-c", "git commit -qam Fix").status, 0);
    cr_expect_str_eq(git("log -1 --format=%s topic"), "Fix\n");
    cr_expect_str_neq(git("log -1 --format=%s main"), "Fix\n");

    fixture_write(".claude/settings.json", "{\"new\": 1}\n");
    git("commit -qam Settings");
    must_run("git -C " TREE " merge -q --no-edit main");
    cr_expect_str_eq(fixture_read(TREE "/.claude/settings.json"), "{\"new\": 1}\n");
    must_run("git add -A");
    cr_expect_null(strstr(git("ls-files"), "worktrees"));
}

Test(client_view, the_agent_makes_moves_and_removes_worktrees)
{
    fixture_write(".git/info/exclude", "mine");
    must_run("git worktree add -q " TREE " topic");
    cr_expect_str_eq(git("status --porcelain"), "");
    must_run("git worktree move " TREE " 'trees[1]'");
    cr_expect_str_eq(git("status --porcelain"), "");
    cr_expect_eq(SAFESH("check", "-c", "rm -r 'trees[1]'").status, 126);
    must_run("git worktree remove 'trees[1]'");
    cr_expect_not(fixture_exists("trees[1]"));
    cr_expect_str_eq(fixture_read(".git/info/exclude"), "mine\n");
}

Test(client_view, an_unexpanded_workspace_variable_is_passed_over)
{
    cr_assert_eq(setenv("SAFESH_WORKSPACE", "${workspaceFolder}", 1), 0);
    cr_expect_str_eq(must_run("ls a.txt"), "a.txt\n");
}
