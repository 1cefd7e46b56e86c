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
    expect_lost("git -C . checkout-index -f a.txt", "a.txt");
    expect_lost("git mv -f src/a.c a.txt", "a.txt");
    user_does("sed -i s/b/c/ src/b.c; git add src/b.c; git checkout -q a.txt");
    expect_lost("git reset -q --hard", "src/b.c");
}

Test(lost, a_small_part_counts_however_it_is_discarded)
{
    user_does("seq 500 > a.txt; git commit -qam Long; echo more >> a.txt; git diff > build/more.patch");
    expect_lost("git show HEAD:a.txt > a.txt", "discarded uncommitted changes to a.txt");
    expect_lost("git apply -Rv build/more.patch", "a.txt");
    expect_lost("patch -Rp1 -i build/more.patch", "a.txt");
}

Test(lost, an_aborted_merge_loses_only_what_was_resolved)
{
    user_does("git switch -q topic; echo theirs > a.txt; echo new > new; git add .; git commit -qm Theirs\n"
              "git switch -q main; echo ours > a.txt; git commit -qam Ours");
    cr_assert_eq(SAFESH("-c", "git merge topic").status, 1);
    expect_routine(ARGV("git merge --abort"));
    cr_assert_eq(SAFESH("-c", "git cherry-pick topic").status, 1);
    must_run("sed -i /=/d a.txt");
    expect_lost("git cherry-pick --abort", "discarded uncommitted changes to a.txt");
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

Test(lost, the_agents_small_file_counts_unless_it_deletes_it_by_name)
{
    must_run("echo 'int c;' > src/c.c");
    expect_lost("git clean -fq", "deleted the only copy of src/c.c");
    must_run("echo 'int d;' > src/d.c");
    expect_lost("rm src/d.*", "src/d.c");
    must_run("echo 'int e;' > src/e.c");
    expect_lost("rm -r src", "src/e.c");
}

static void commit_converted_files(void)
{
    user_does("git lfs install --local --skip-repo >/dev/null; mkdir odd; cd odd\n"
              "git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'\n"
              "printf '*.bat eol=crlf\\n*.bin filter=lfs\\n*.rot filter=rot\\n' >.gitattributes\n"
              "printf 'one\\r\\ntwo\\r\\n' >a.bat; seq 300000 >a.bin; echo words >a.rot; git add .; git "
              "commit -qm Odd");
}

Test(lost, git_holds_what_it_stores_in_another_form)
{
    commit_converted_files();
    expect_routine(ARGV("rm -r odd"));
    user_does("git restore odd");
    expect_routine(ARGV("git rm -qr odd"));
    /* The index no longer vouches for these. */
    user_does("git reset -q --hard; touch odd/a.bat odd/a.bin");
    expect_routine(ARGV("rm odd/a.bat odd/a.bin"));
}

Test(lost, changes_to_what_git_stores_in_another_form_are_named)
{
    commit_converted_files();
    user_does("for f in odd/a.*; do touch -r $f ../time; printf x | dd of=$f conv=notrunc 2>&1; touch -r "
              "../time $f; done");
    expect_lost("rm -r odd", "odd/a.bat, odd/a.bin, odd/a.rot");
    user_does("touch odd/a.*; git add odd");
    expect_lost("git rm -qrf odd", "odd/a.bat, odd/a.bin, odd/a.rot");
}

Test(lost, a_removed_worktree_is_compared_with_its_own_branch)
{
    user_does("git worktree add -q tree topic; cd tree; echo 1 >new; git add new; git commit -qm New\n"
              "echo staged >a.txt; git add a.txt");
    const char *command = "git worktree remove --force tree";
    if (SAFESH("-c", command).status != 0)
        cr_assert_eq(SAFESH("approve", "--run", "1").status, 0);
    cr_expect_str_eq(json_string(row_of(command), "detail", ""), "deleted the only copy of tree/a.txt");
}

/* More than one batch, and each change keeps its file's size. */
Test(lost, each_file_of_a_large_request_is_compared)
{
    user_does("mkdir many; cd many; yes | head -5100 | split -l1 -a4 -d; git add .; git commit -qm Many\n"
              "echo n >x0000; echo n >x5099; echo rm -r many >../wipe.sh");
    must_run("sh wipe.sh");
    const char *detail = json_string(row_of("sh wipe.sh"), "detail", "");
    cr_expect(strstr(detail, "many/x0000") && strstr(detail, "many/x5099") && !strstr(detail, "more"), "%s",
              detail);
}

/* Too many to name to git, with no cached stat that fits, and one of them in the index alone. */
Test(lost, scattered_files_are_each_found_at_their_own_path)
{
    user_does("for n in $(seq 40); do mkdir -p \"t/$n x/d\"; echo $n >\"t/$n x/d/f\"; done; echo 1 >t/f\n"
              "git add t; git commit -qm Many; echo staged >t/f; git add t/f; git rm -qr --cached t/2*\n"
              "touch t/f t/*/d/f; echo 1 >'t/3 x/d/f'");
    must_run("rm -r t");
    cr_expect_str_eq(json_string(row_of("rm -r t"), "detail", ""), "deleted the only copy of 't/3 x/d/f'");
}

Test(lost, a_file_is_replaced_once_most_of_its_words_are_gone)
{
    fixture_write("notes/n.md", "one two three four five six\n");
    expect_routine(ARGV("echo one twos 3 4 five six > notes/n.md"));
    fixture_write("notes/n.md", "one two three four five six\n");
    expect_lost("echo one twos 3 4 xfive six > notes/n.md", "overwrote the only copy of notes/n.md");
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
        "git branch -d merged", "git show > shown", "git show HEAD~1 > shown", "git show >> a.txt",
        "git worktree add -q tree", "git worktree remove tree"));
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
