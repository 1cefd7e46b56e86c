/* What counts as lost work, to the agent and in the report. */
#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>

TestSuite(lost, .init = fixture_open, .fini = fixture_close);

static void user_does(const char *script)
{
    const struct result result = HOST("sh", "-ec", script);
    cr_assert_eq(result.status, 0, "%s: %s", script, result.err);
}

static const cJSON *lost_rows(void)
{
    struct error error;
    const struct result result = SAFESH("report", "--json", "--all");
    const cJSON *report = json_parse_object(&fixture.arena, result.out, result.out_length, &error);
    cr_assert(report, "%s", result.err);
    return json_member(json_member(report, "lost"), "rows");
}

static const cJSON *row_of(const char *command)
{
    JSON_EACH (row, lost_rows())
        if (equals(json_string(row, "subject", ""), command))
            return row;
    return NULL;
}

/* The agent hears of it at once, and the report's undo command is the same and works. */
static void expect_lost(const char *command, const char *named)
{
    const struct result result = SAFESH("-c", command);
    const cJSON *row = row_of(command);
    cr_assert(result.status == 0 && row, "%s: %s", command, result.err);
    cr_expect(strstr(json_string(row, "detail", ""), named), "%s: %s", command,
              json_string(row, "detail", ""));
    const char *undo = json_string(row, "action", "none");
    cr_expect(strstr(result.err, undo), "%s: %s", command, result.err);
    must_run(undo);
    JSON_EACH (settled, lost_rows())
        cr_expect_null(json_member(settled, "action"), "after undoing %s", command);
}

static void expect_routine(const char *const *commands)
{
    for (; *commands; commands++) {
        const struct result result = SAFESH("-c", *commands);
        cr_assert_eq(result.status, 0, "%s: %s", *commands, result.err);
        cr_expect_not(strstr(result.err, "brings that back"), "%s: %s", *commands, result.err);
    }
    cr_expect_eq(cJSON_GetArraySize(lost_rows()), 0, "%s", SAFESH("report").out);
}

Test(lost, discarded_changes_are_named)
{
    user_does("seq 500 >> a.txt");
    expect_lost("git reset --hard", "discarded uncommitted changes to a.txt");
    expect_lost("git checkout -- .", "a.txt");
    expect_lost("git restore a.txt", "a.txt");
    expect_lost("git switch -f topic", "a.txt");
    expect_lost("git rm -qf a.txt", "a.txt");
    user_does("sed -i s/b/c/ src/b.c; git add src/b.c; git checkout -q a.txt");
    expect_lost("git reset -q --hard", "src/b.c");
}

Test(lost, deleted_only_copies_are_named)
{
    user_does("echo idea > todo.txt; echo 'int c;' > src/b.c");
    expect_lost("git clean -fq", "deleted the only copy of todo.txt");
    expect_lost("rm -r src", "only copy of src/b.c");
    expect_lost("rm notes/n.md", "notes/n.md");
    must_run("seq 5000 > night.txt");
    expect_lost("rm night.txt", "night.txt");
}

Test(lost, the_users_overwritten_contents_are_named)
{
    expect_lost("echo > notes/n.md", "overwrote the only copy of notes/n.md");
    expect_lost("cp a.txt notes/n.md", "notes/n.md");
    expect_lost("mv a.txt notes/n.md", "notes/n.md");
    must_run("echo more >> notes/n.md");
    must_run("sed -i s/more/less/ notes/n.md");
    expect_lost("seq 9 > notes/n.md", "notes/n.md");
}

Test(lost, dropped_commits_and_stashes_are_named)
{
    user_does("git switch -q topic; git commit -q --allow-empty -m Unmerged; git switch -q main");
    expect_lost("git branch -D topic", "1 commit of topic that no ref reaches: \"Unmerged\"");
    user_does("git switch -q topic; echo 1 > one; git add one; git commit -qm One");
    expect_lost("git reset -q --hard HEAD~2", "2 commits of topic");
    user_does("echo 1 >> a.txt; git stash -q -m older; echo 2 >> a.txt; git stash -q -m newer");
    expect_lost("git stash drop -q 'stash@{1}'", "older");
    user_does("git switch -q --detach; git commit -q --allow-empty -m Adrift");
    expect_lost("git switch -q main", "Adrift");
}

Test(lost, routine_edits_raise_no_alarm)
{
    fixture_write("Makefile", "all:\n\techo other > build/a.o\n\trm -r build app.log\n");
    expect_routine(ARGV("sed -i s/cat/dog/ a.txt", "seq 9 > a.txt", "echo 1 > new.txt", "echo 2 > new.txt",
                        "rm new.txt", "echo more >> notes/n.md", "sed -i 's/^/    /' notes/n.md",
                        "mv notes/n.md notes/m.md", "rm -r src", "rm -r node_modules", "seq 5000 > app.log",
                        "make", "cp /bin/sh app", "rm app", "git restore src"));
}

Test(lost, routine_git_raises_no_alarm)
{
    expect_routine(ARGV(
        "git switch -q topic", "echo 1 >> a.txt", "git stash -q", "git stash apply -q", "git restore .",
        "git stash pop -q", "git commit -qam One", "git commit -q --amend -m Better", "git checkout -q main",
        "git rm -q src/b.c", "git commit -qm Two", "git checkout -q topic", "git rebase -q main",
        "git checkout -q main -- a.txt", "git reset -q --hard", "git reset -q --soft HEAD~1",
        "git commit -qm Again", "git branch merged", "git reset -q --hard HEAD~1", "git merge -q merged",
        "git branch -d merged", "git worktree add -q tree", "git worktree remove tree"));
}

Test(lost, the_remedy_works_after_later_commits)
{
    user_does("seq 500 >> a.txt");
    must_run("git reset --hard");
    must_run("git rm -q src/b.c");
    must_run("git commit -qm Later");
    must_run(json_string(row_of("git reset --hard"), "action", "none"));
    cr_expect(strstr(fixture_read("a.txt"), "\n500\n") && !fixture_exists("src/b.c"));
    cr_expect_null(json_member(row_of("git reset --hard"), "action"));
}

Test(lost, an_undo_of_each_path_or_a_new_ref_settles_it)
{
    user_does("echo mine > notes/m.md; git switch -q topic; git commit -q --allow-empty -m Unmerged; git "
              "switch -q main");
    const char *tip = HOST("git", "rev-parse", "topic").out;
    must_run("rm notes/m.md notes/n.md src/a.c");
    must_run("git branch -D topic");
    must_run("safesh undo 1 notes/m.md");
    cr_expect(strstr(SAFESH("report").out, "2 requests lost work"));
    must_run("safesh undo 1 notes/n.md");
    user_does(format("git branch back %s", tip));
    JSON_EACH (row, lost_rows())
        cr_expect_null(json_member(row, "action"), "%s", json_string(row, "detail", ""));
    cr_expect(strstr(SAFESH("report").out, "Nothing waits for you."));
}
