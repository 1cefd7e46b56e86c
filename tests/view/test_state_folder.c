/* A workspace is its folder, not its path. */
#include "tests/undo/trial.h"
#include "view/state_folder.h"

#include <string.h>
#include <unistd.h>

static const char *root;

static void set_up(void)
{
    fixture_open();
    root = format("%s/.local/state/safesh", fixture.home);
    trial_run("rm -r src");
    if (!fixture_exists(format("%s/.by-inode", root)))
        cr_skip_test("this filesystem has no stable inodes and birth times");
}

TestSuite(state_folder, .init = set_up, .fini = fixture_close);

static const char *state_of(const char *folder)
{
    bool is_bound;
    return state_folder_find(&fixture.arena, root, folder, &is_bound);
}

static void enter(const char *name)
{
    cr_assert_eq(chdir(format("%s/%s", fixture.home, name)), 0);
}

Test(state_folder, history_follows_a_rename)
{
    const char *state = state_of(fixture.workspace);
    as_user(format("mv '%s' ~/renamed", fixture.workspace));
    enter("renamed");
    bool gone;
    cr_expect_str_eq(state_folder_workspace(&fixture.arena, state, &gone), fixture.workspace);
    cr_expect(gone);
    trial_undo("1");
    as_user("test -f src/a.c");
    cr_expect_str_eq(state_folder_workspace(&fixture.arena, state, &gone),
                     format("%s/renamed", fixture.home));
    cr_expect(!gone);
}

Test(state_folder, a_new_project_at_an_old_path_starts_afresh)
{
    as_user(format("cd; mv '%s' renamed; cp -a renamed '%s'", fixture.workspace, fixture.workspace));
    cr_assert_eq(chdir(fixture.workspace), 0);
    cr_expect_str_eq(trial_run("touch new"), "1");
    trial_undo("1");
    cr_expect(strstr(SAFESH("undo").err, "nothing to undo"));
    as_user("test ! -e src");
    enter("renamed");
    trial_undo("1");
    as_user("test -f src/a.c");
}

Test(state_folder, a_home_folder_restored_from_a_backup_keeps_its_history)
{
    as_user(format("cd; for each in '%s' .local; do mv $each old; cp -a old $each; rm -rf old; done",
                   fixture.workspace));
    cr_assert_eq(chdir(fixture.workspace), 0);
    trial_undo("1");
    as_user("test -f src/a.c");
}

Test(state_folder, a_state_from_before_bindings_is_taken_over)
{
    const char *state = state_of(fixture.workspace);
    as_user(format("rm -r '%s/workspace' '%s/.by-inode'", state, root));
    trial_undo("1");
    as_user(format("test -f src/a.c; mv '%s' ~/renamed", fixture.workspace));
    cr_expect_str_eq(state_of(format("%s/renamed", fixture.home)), state);
}
