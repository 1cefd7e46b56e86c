/* git is undone by its refs. Run with git 2.45 or later on PATH, these also cover the reftable. */
#include "tests/undo/trial.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(undo_refs, .init = fixture_open, .fini = fixture_close);

#define COMMIT "git commit -q --allow-empty -m "
#define UNMERGED_TOPIC \
    "git switch -q topic; echo only >only; git add only;" COMMIT "Only; git switch -q main;"

static const char *ask(const char *lines)
{
    return HOST("sh", "-c", lines).out;
}

static const char *refs(void)
{
    return ask(
        "git for-each-ref; git symbolic-ref HEAD; git rev-parse HEAD; git stash list --format='%H %gs'");
}

static void expect_said(struct result result, int status, const char *words)
{
    const char *said = format("%s%s", result.out, result.err);
    cr_expect(result.status == status && strstr(said, words), "wanted %d and `%s`, got %d:\n%s", status,
              words, result.status, said);
}

static void undo_each_command(void)
{
    static const char *const commands[] = {
        COMMIT "More",
        "git switch -c deep/er",
        "git switch --detach",
        "git branch -D topic",
        "git branch -m topic topic/renamed",
        "git tag -a v2 -m Two",
        "git tag -d v1",
        "git stash drop stash@{1}",
        "git stash clear",
        "git stash pop",
        "git reset -q --hard HEAD~",
        "git remote remove origin",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *before = refs(), *id = trial_run(commands[i]), *after = refs();
        cr_expect_str_neq(before, after, "%s", commands[i]);
        as_user("git pack-refs --all");
        const char *undo = trial_undo(id);
        cr_expect_str_eq(refs(), before, "%s: %s", commands[i], refs());
        undo = trial_undo(undo);
        cr_expect_str_eq(refs(), after, "%s, redone: %s", commands[i], refs());
        trial_undo(undo);
    }
    as_user("git fsck --no-dangling");
}

static const char SCENE[] =
    UNMERGED_TOPIC COMMIT "Two; git tag v1; git update-ref refs/remotes/origin/main HEAD\n"
                          "for n in 1 2 3; do echo $n >a.txt; git stash -qm $n; done";

Test(undo_refs, each_kind_of_change_is_undone_and_redone_after_packing)
{
    as_user(SCENE);
    undo_each_command();
}

Test(undo_refs, the_same_in_a_reftable)
{
    if (HOST("git", "refs", "migrate", "--ref-format=reftable").status != 0)
        cr_skip_test("this git has no reftable");
    as_user(SCENE);
    undo_each_command();
}

#define PRUNE "git reflog expire --expire-unreachable=now --all; git gc -q --prune=now"

Test(undo_refs, a_deleted_branch_or_stash_comes_back_after_a_prune_outside)
{
    as_user(UNMERGED_TOPIC "echo stashed >a.txt; git stash -q; git gc -q");
    const char *first = trial_run("git branch -D topic"), *only = ask("git rev-parse stash");
    trial_run("git stash drop");
    as_user(format(PRUNE "; if git cat-file -e %s then exit 1; fi", only));
    expect_said(SAFESH("undo", "--since", first), 0, "topic: none -> ");
    as_user(
        "git gc -q; git fsck; test $(git show topic:only) = only; test $(git show stash:a.txt) = stashed");
}

Test(undo_refs, commits_that_a_later_request_pruned_come_back)
{
    as_user(UNMERGED_TOPIC "git gc -q; git config gc.pruneExpire now");
    const char *id = trial_run("git branch -f topic main"), *only = ask("git rev-parse topic@{1}");
    as_user("git reflog expire --expire=now --all");
    trial_run("git gc -q");
    as_user(format("if git cat-file -e %s then exit 1; fi", only));
    trial_undo(id);
    as_user("test $(git show topic:only) = only; git fsck");
}

Test(undo_refs, says_so_if_the_commits_are_gone)
{
    as_user(UNMERGED_TOPIC);
    const char *id = trial_run("git branch -f topic main");
    as_user(PRUNE);
    expect_undo_refused(id, "git has pruned its commits");
}

Test(undo_refs, a_branch_that_moved_since_takes_force_and_is_named)
{
    as_user("git switch -q topic");
    const char *id = trial_run(COMMIT "Two");
    expect_said(SAFESH("undo", "--dry-run"), 0, "branch   topic: ");
    as_user(COMMIT "Mine");
    const char *mine = refs();
    expect_undo_refused(id, "refs/heads/topic: was moved since");
    expect_said(SAFESH("undo", "--force", id), 0, "branch   topic: ");
    as_user("test $(git rev-parse topic) = $(git rev-parse main)");
    expect_said(SAFESH("undo", "--json", "3"), 0, "\"refs\":[{\"name\":\"refs/heads/topic\"");
    cr_expect_str_eq(refs(), mine);
    id = trial_run("git branch extra main");
    as_user("git branch -f extra topic");
    expect_undo_refused(id, "refs/heads/extra: was moved since");
    cr_expect_eq(HOST("git", "diff", "--quiet", "extra", "topic").status, 0);
}

Test(undo_refs, other_refs_that_moved_since_stay_and_block_nothing)
{
    as_user("git pack-refs --all; git config branch.main.description Main");
    const char *id = trial_run("git branch -D topic");
    as_user(COMMIT "Mine; git branch later; git pack-refs --all; git config branch.later.remote origin");
    trial_undo(id);
    cr_expect_str_eq(ask("git branch --format='%(refname:short) %(subject)' | grep -c Mine"), "2\n");
    as_user("git rev-parse -q --verify topic; git config branch.later.remote");
}

Test(undo_refs, never_moves_a_branch_that_another_worktree_has)
{
    as_user("git switch -q topic");
    const char *id = trial_run(COMMIT "Two");
    as_user("git switch -q main; git worktree add -q ../linked topic");
    const char *before = refs();
    expect_said(SAFESH("undo", "--force", id), UNDO_REFUSED, "linked has refs/heads/topic checked out");
    cr_expect_str_eq(refs(), before);
}

Test(undo_refs, worktrees_undo_side_by_side)
{
    as_user("git branch mine; git branch theirs; git worktree add -q ../linked topic; git pack-refs --all");
    const char *before = refs();
    static const char *const folders[] = {"../project", "../linked"}, *const branches[] = {"mine", "theirs"};
    for (size_t i = 0; i < 2; i++) {
        cr_assert_eq(chdir(folders[i]), 0);
        trial_run(format("git branch -D %s", branches[i]));
        trial_run(COMMIT "Own");
        as_user(format("printf %s >a.txt", branches[i]));
        trial_run("git stash -q");
    }
    for (size_t i = 0; i < 2; i++) {
        cr_assert_eq(chdir(folders[i]), 0);
        expect_said(SAFESH("undo", "--since", "1"), 0, branches[i]);
        cr_expect_str_eq(ask("cat a.txt"), branches[i]);
        cr_expect_str_eq(ask("git stash list | wc -l"), i ? "0\n" : "1\n");
    }
    cr_assert_eq(chdir(folders[0]), 0);
    cr_expect_str_eq(refs(), before);
}

Test(undo_refs, work_in_a_worktree_within_the_workspace_is_undone)
{
    const char *before = refs();
    trial_run("git worktree add -q inner -b side");
    trial_run("git -C inner commit -q --allow-empty -m Side");
    must_run("safesh undo");
    as_user("test $(git rev-parse side) = $(git rev-parse main)");
    trial_undo("1");
    cr_expect_str_eq(refs(), before);
    as_user("test ! -e inner; test $(git worktree list | wc -l) = 1");
}

Test(undo_refs, a_nested_repository_is_undone_by_its_refs_too)
{
    as_user("git clone -q . nested; git -C nested branch extra");
    const char *id = trial_run("git -C nested branch -D extra");
    as_user("git -C nested branch later; git -C nested gc -q");
    trial_undo(id);
    as_user("git -C nested rev-parse -q extra later");
}

Test(undo_refs, the_agent_undoes_its_own_init)
{
    as_user("mkdir ../fresh; echo a >../fresh/a");
    cr_assert_eq(chdir("../fresh"), 0);
    setenv("SAFESH_WORKSPACE", format("%s/fresh", fixture.home), 1);
    static const char *const steps[] = {"git init -q -b work", "git add a", COMMIT "One",
                                        "git switch -qc other"};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        trial_run(steps[i]);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        must_run("safesh undo");
    cr_expect_str_eq(ask("ls -A"), "a\n");

    const char *first = trial_run(steps[0]);
    for (size_t i = 1; i < COUNT_OF(steps); i++)
        trial_run(steps[i]);
    must_run("safesh undo");
    must_run(format("safesh undo --since %s", first));
    cr_expect_str_eq(ask("ls -A"), "a\n");

    trial_run(steps[0]);
    as_user(COMMIT "Mine");
    expect_said(SAFESH("-c", "safesh undo"), UNDO_REFUSED, "was put since");
}

Test(undo_refs, a_pack_that_git_has_freshened_since_is_no_conflict)
{
    as_user("git gc -q; touch -d '1 hour ago' .git/objects/pack/*.pack; cp a.txt copy");
    const char *id = trial_run("git add copy");
    as_user("find .git/objects/pack -name '*.pack' -mmin -30 | grep -q .; touch -d '1 minute' "
            ".git/objects/pack/*.pack");
    trial_undo(id);
    as_user("git diff --cached --quiet; git fsck");
}
