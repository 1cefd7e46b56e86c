#include "base/file.h"
#include "base/path.h"
#include "tests/view/views.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(workspace, .init = fixture_open, .fini = fixture_close);

static void must_succeed(struct result result)
{
    cr_assert_eq(result.status, 0, "%s", result.err);
}

#define GIT(...) must_succeed(HOST("git", __VA_ARGS__))

Test(workspace, is_the_option_else_the_variable_else_the_work_tree)
{
    cr_assert_eq(chdir("src"), 0);
    cr_expect_str_eq(must_view(NULL)->workspace, fixture.workspace);
    setenv("SAFESH_WORKSPACE", "~/photos", 1);
    cr_expect_str_eq(must_view(NULL)->workspace, in_home("photos"));
    cr_expect_str_eq(must_view("../in/")->workspace, in_workspace("src"));
}

Test(workspace, says_how_to_name_one)
{
    cr_assert_eq(chdir(in_home("photos")), 0);
    expect_no_view(NULL, "--workspace");
    GIT("init", "-q", fixture.home);
    expect_no_view(NULL, "is the home folder");
    cr_expect_null(must_view(".")->repository_above);
}

Test(workspace, refuses_folders_that_are_not_projects)
{
    fixture_configure("profile: standard\n");
    fixture_write(in_home(".local/state/safesh/other/log"), "");
    const char *const rows[][2] = {
        {"/", "system folder"},
        {"/usr/lib", "system folder"},
        {"/etc", "system folder"},
        {"/tmp", "system folder"},
        {"/var", "system folder"},
        {fixture.home, "is the home folder"},
        {"out/..", "is the home folder"},
        {fixture.root, "contains the home folder"},
        {in_home(".config"), "contains safesh's own"},
        {in_home(".local/state/safesh/other"), "lies in safesh's own"},
        {"a.txt", "not a folder"},
        {"missing", "No such file"},
        {"", "No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_no_view(rows[i][0], rows[i][1]);
}

Test(workspace, never_holds_the_state_even_before_it_exists)
{
    must_link(fixture.workspace, in_home("link"));
    setenv("XDG_STATE_HOME", in_home("link/new/state"), 1);
    expect_no_view(NULL, "contains safesh's own");
}

Test(workspace, has_a_readable_state_folder_of_its_own)
{
    fixture_write(in_home("a/.my app\n/x"), "");
    fixture_write(in_home("b/.my app\n/x"), "");
    const char *state = must_view(in_home("a/.my app\n"))->state;
    cr_expect(starts_with(state, in_home(".local/state/safesh/_my_app_-")), "%s", state);
    cr_expect_str_eq(state, must_view(in_home("b/../a/.my app\n/"))->state);
    cr_expect_str_neq(state, must_view(in_home("b/.my app\n"))->state);
}

Test(workspace, finds_the_folders_of_a_linked_worktree)
{
    GIT("worktree", "add", "-q", in_home("linked"), "topic");
    fixture_write(".git/worktrees/linked/commondir", in_home("photos"));
    const struct view *view = must_view(in_home("linked"));
    cr_expect_str_eq(view->git_dir, in_workspace(".git/worktrees/linked"));
    cr_expect_str_eq(view->git_common_dir, in_workspace(".git"));
    expect_place(view, view->git_dir, PLACE_GIT);
    expect_place(view, in_workspace(".git/hooks"), PLACE_PROTECTED);
    expect_place(view, in_home("linked/.git"), PLACE_PROTECTED);
    expect_place(view, in_workspace("a.txt"), PLACE_OUTSIDE);
    expect_place(view, in_home("photos"), PLACE_OUTSIDE);
}

Test(workspace, finds_the_folder_of_a_submodule)
{
    GIT("clone", "-q", ".", in_home("library"));
    GIT("-c", "protocol.file.allow=always", "submodule", "add", "-q", in_home("library"), "lib #1");
    const struct view *view = must_view("lib #1");
    cr_expect_str_eq(view->git_dir, in_workspace(".git/modules/lib #1"));
    expect_place(view, in_workspace(".git/config"), PLACE_OUTSIDE);
}

static void start_state(const char *workspace)
{
    struct error error;
    cr_assert(folder_make(must_view(workspace)->state, &error), "%s", error.text);
    usleep(20000); /* File times move in ticks. */
}

Test(workspace, takes_a_separate_git_folder_that_the_user_made)
{
    GIT("init", "-q", "--separate-git-dir", in_home("apart.git"), in_home("apart"));
    start_state(in_home("apart"));
    expect_place(must_view(in_home("apart")), in_home("apart.git"), PLACE_GIT);
}

Test(workspace, never_mounts_a_repository_that_project_code_points_at)
{
    GIT("clone", "-q", ".", in_home("other"));
    GIT("clone", "-q", "--bare", ".", in_home("bare.git"));
    GIT("-C", in_home("other"), "worktree", "add", "-q", in_home("linked"));
    start_state(NULL);
    const char *const rows[][2] = {
        {"other/.git", "does not point back"},
        {"bare.git", "does not point back"},
        {"other/.git/worktrees/linked", "another worktree"},
        {"photos", "does not lead to a git folder"},
        {"missing", "does not lead to a git folder"},
    };
    cr_assert_eq(chdir("src"), 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fixture_write(in_workspace("src/.git"), format("gitdir: %s\n", in_home(rows[i][0])));
        expect_no_view(NULL, rows[i][1]);
        cr_assert_eq(unlink(".git"), 0);
        must_link(in_home(rows[i][0]), ".git");
        expect_no_view(NULL, rows[i][1]);
        cr_assert_eq(unlink(".git"), 0);
    }
}

Test(workspace, in_a_subfolder_has_git_once_the_work_tree_is_granted)
{
    const struct view *view = must_view("src");
    cr_expect_null(view->git_dir);
    cr_expect_str_eq(view->repository_above, fixture.workspace);
    expect_place(view, in_workspace(".git"), PLACE_OUTSIDE);

    strings_add(&fixture.arena, &view_options.read, fixture.workspace);
    view = must_view("src");
    cr_expect_null(view->repository_above);
    expect_place(view, in_workspace(".git"), PLACE_GIT);
    expect_place(view, in_workspace("src/.git"), PLACE_PROTECTED);
}

Test(workspace, leaves_a_missing_git_folder_to_git)
{
    const struct view *view = must_view(in_home("photos"));
    cr_expect_null(view->git_dir);
    expect_place(view, in_home("photos/.git/hooks"), PLACE_GIT);
}
