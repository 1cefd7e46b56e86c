#include "base/path.h"
#include "tests/view/views.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(view, .init = fixture_open, .fini = fixture_close);

static void grant(struct strings *list, const char *path)
{
    strings_add(&fixture.arena, list, path);
}

Test(view, gives_each_path_its_place)
{
    const struct view *view = must_view(NULL);
    const struct {
        const char *path;
        enum place place;
    } rows[] = {
        {"/", PLACE_OUTSIDE},
        {"/run/user", PLACE_OUTSIDE},
        {"/usrx", PLACE_OUTSIDE},
        {"/usr/bin/env", PLACE_SYSTEM},
        {"/etc/passwd", PLACE_SYSTEM},
        {"/etc/shadow", geteuid() == 0 ? PLACE_OUTSIDE : PLACE_SYSTEM},
        {"/dev/null", PLACE_KERNEL},
        {"/tmp/x", PLACE_SCRATCH},
        {"/var/tmp/x", PLACE_SCRATCH},
        {VIEW_PRIVATE_HOME, PLACE_SCRATCH},
        {in_home(".ssh/id_ed25519"), PLACE_OUTSIDE},
        {view->state, PLACE_OUTSIDE},
        {in_workspace("src/a.c"), PLACE_WORKSPACE},
        {in_workspace(".gitignore"), PLACE_WORKSPACE},
        {in_workspace(".git/config"), PLACE_GIT},
        {in_workspace(".git/hooks/pre-commit"), PLACE_PROTECTED},
        {in_workspace(".claude/settings.json"), PLACE_PROTECTED},
        {in_workspace(".envrc"), PLACE_PROTECTED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_place(view, rows[i].path, rows[i].place);
}

Test(view, lists_a_folder_before_what_it_holds_and_changes_nothing)
{
    const struct view *view = must_view(NULL);
    for (size_t i = 0; i < view->regions.count; i++)
        for (size_t later = i + 1; later < view->regions.count; later++)
            cr_expect_not(path_within(view->regions.items[i].path, view->regions.items[later].path));
    cr_expect_not(fixture_exists(view->state));
}

Test(view, keeps_scratch_files_in_the_state)
{
    const struct view *view = must_view(NULL);
    cr_expect_str_eq(view_host_path(&fixture.arena, view, "/tmp/a/b"), format("%s/tmp/a/b", view->state));
    cr_expect_str_eq(view_host_path(&fixture.arena, view, VIEW_PRIVATE_HOME), format("%s/home", view->state));
    cr_expect_str_eq(view_host_path(&fixture.arena, view, fixture.workspace), fixture.workspace);
}

Test(view, knows_a_symlinked_home_by_both_names)
{
    must_link(fixture.home, in_root("link"));
    setenv("HOME", in_root("link/"), 1);
    const struct view *view = must_view(format("%s/%s", in_root("link"), path_name(fixture.workspace)));
    cr_expect_str_eq(view->home, fixture.home);
    cr_expect_str_eq(view->workspace, fixture.workspace);
    cr_expect_str_eq(view_region(view, in_root("link"))->link, fixture.home);
    expect_place(view, in_root("link/photos"), PLACE_OUTSIDE);
    expect_place(view, in_home("photos"), PLACE_OUTSIDE);
}

Test(view, shows_grants_under_the_name_given)
{
    fixture_write(in_home("data/a"), "a");
    must_link("data", in_home("shortcut"));
    grant(&view_options.read, in_home("photos"));
    grant(&view_options.write, in_home("shortcut"));
    grant(&view_options.read, in_workspace("src"));
    const struct view *view = must_view(NULL);
    expect_place(view, in_home("photos/keep.jpg"), PLACE_READ_GRANT);
    expect_place(view, in_home("data/a"), PLACE_WRITE_GRANT);
    expect_place(view, in_workspace("src"), PLACE_WORKSPACE);
    cr_expect_str_eq(view_region(view, in_home("shortcut"))->link, in_home("data"));
}

Test(view, hides_its_own_files_within_a_read_grant)
{
    fixture_configure("profile: standard\n");
    grant(&view_options.read, fixture.root);
    const struct view *view = must_view(NULL);
    expect_place(view, in_home("photos"), PLACE_READ_GRANT);
    expect_place(view, view->state, PLACE_OUTSIDE);
    expect_place(view, in_home(".config/safesh/config.yaml"), PLACE_OUTSIDE);
    expect_place(view, fixture.workspace, PLACE_WORKSPACE);
}

Test(view, refuses_bad_grants)
{
    fixture_configure("profile: standard\n");
    fixture_write(in_home(".local/state/safesh/other/log"), "");
    const char *const rows[][2] = {
        {in_home("missing"), "No such file"},
        {fixture.home, "contains safesh's own"},
        {in_home(".config"), "contains safesh's own"},
        {in_home(".local/state/safesh/other"), "lies in safesh's own"},
        {"/proc", "sandbox's own"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        view_options.write = (struct strings){0};
        grant(&view_options.write, rows[i][0]);
        expect_no_view(NULL, rows[i][1]);
    }
    view_options.write = (struct strings){0};
    grant(&view_options.read, in_home(".local/state/safesh/other"));
    expect_no_view(NULL, "lies in safesh's own state");
    view_options.write = (struct strings){0};
    grant(&view_options.read, in_home(".local/state/safesh/other"));
    expect_no_view(NULL, "lies in safesh's own");
}

Test(view, protects_what_a_protected_link_leads_to_but_never_reveals_it)
{
    must_link("notes", ".cursor");
    must_link(in_home(".ssh"), ".codex");
    fixture_configure(format("paths: {protect: [in/a.c, '%s']}\n", in_home("photos")));
    const struct view *view = must_view(NULL);
    expect_place(view, in_workspace(".cursor"), PLACE_PROTECTED);
    expect_place(view, in_workspace("notes/n.md"), PLACE_PROTECTED);
    expect_place(view, in_workspace("src/a.c"), PLACE_PROTECTED);
    expect_place(view, in_home(".ssh"), PLACE_OUTSIDE);
    expect_place(view, in_home("photos"), PLACE_OUTSIDE);
}
