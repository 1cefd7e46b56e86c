#include "git/refs.h"
#include "tests/undo/trial.h"

TestSuite(git_refs, .init = fixture_open, .fini = fixture_close);

static const char *fingerprint_of(const char *workspace)
{
    struct config config;
    struct view view = {0};
    struct error error;
    cr_assert(config_load(&fixture.arena, &(struct config_options){0}, &config, &error), "%s", error.text);
    cr_assert(view_build(&fixture.arena, &config, workspace, &view, &error), "%s", error.text);
    return git_refs_fingerprint(&fixture.arena, &view);
}

static bool moves(const char *workspace, const char *lines)
{
    const char *before = fingerprint_of(workspace);
    as_user(lines);
    return !equals(before, fingerprint_of(workspace));
}

Test(git_refs, moves_with_head_branches_tags_and_stashes)
{
    static const char *const steps[] = {
        "git commit -q --allow-empty -m More",
        "git switch -q topic",
        "git switch -q --detach",
        "git branch deep/er/name",
        "git tag -a v1 -m One; git pack-refs --all",
        "git branch -qf deep/er/name main",
        "git branch -qD topic",
        "echo 1 >a.txt; git stash -q",
        "echo 2 >a.txt; git stash -q",
        "git stash drop -q 'stash@{1}'",
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        cr_expect(moves(NULL, steps[i]), "%s", steps[i]);
}

Test(git_refs, stays_when_only_the_storage_or_a_remotes_refs_change)
{
    static const char *const steps[] = {
        "git pack-refs --all",
        "git gc -q",
        "git fetch -q . 'refs/heads/*:refs/remotes/origin/*'",
        "git pack-refs --all",
        "git reset -q --hard; git status -s",
        "git branch brief; git branch -qD brief",
        "git rev-parse HEAD >.git/refs/heads/next.lock",
    };
    as_user("git tag -a v1 -m One; git branch deep/er; echo 1 >a.txt; git stash -q");
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        cr_expect_not(moves(NULL, steps[i]), "%s", steps[i]);
}

Test(git_refs, a_linked_worktree_has_its_own_head_and_shares_branches)
{
    as_user("git worktree add -q ../linked topic");
    const char *linked = format("%s/../linked", fixture.workspace);
    cr_expect(moves(linked, "git -C ../linked switch -q --detach"));
    cr_expect(moves(linked, "git branch -qD topic"));
    cr_expect_not(moves(linked, "git commit -q --allow-empty -m More; git pack-refs --all"));
    cr_expect(moves(linked, "git switch -q --detach"));
    as_user("git -C ../linked switch -qc own");
    cr_expect(moves(linked, "git -C ../linked commit -q --allow-empty -m Own"));
    cr_expect_not(moves(NULL, "git -C ../linked commit -q --allow-empty -m Again"));
}

Test(git_refs, what_git_cannot_read_counts_as_moved)
{
    as_user("echo damage >.git/packed-refs");
    cr_expect(moves(NULL, "true"));
}
