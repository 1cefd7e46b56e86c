#include "base/path.h"
#include "tests/view/views.h"
#include "view/resolve.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static struct config config;
static struct view view;

static void open_view(void)
{
    fixture_open();
    struct error error;
    cr_assert(config_load(&fixture.arena, &(struct config_options){0}, &config, &error), "%s", error.text);
    cr_assert(view_build(&fixture.arena, &config, NULL, &view, &error), "%s", error.text);
}

TestSuite(resolve, .init = open_view, .fini = fixture_close);

static enum resolve_status status_of(const char *path, enum last_link last)
{
    struct resolved at;
    return resolve_path(&fixture.arena, &view, view.workspace, path, last, &at);
}

static struct resolved resolved(const char *path, enum last_link last)
{
    struct resolved at;
    cr_assert_eq(resolve_path(&fixture.arena, &view, view.workspace, path, last, &at), RESOLVE_OK, "%s",
                 path);
    return at;
}

Test(resolve, follows_paths_as_the_kernel_does)
{
    fixture_write("src/deep/d.c", "");
    cr_assert_eq(symlink("src/deep", "shortcut"), 0);
    cr_assert_eq(symlink("../photos/new.jpg", "dangling"), 0);
    cr_assert_eq(symlink("in", "second"), 0);
    static const struct {
        const char *path;
        enum last_link last;
        const char *from_home;
        mode_t type;
    } rows[] = {
        {".//src/./a.c", LAST_LINK_FOLLOW, "project/src/a.c", S_IFREG},
        {"second/a.c", LAST_LINK_KEEP, "project/src/a.c", S_IFREG},
        {"in", LAST_LINK_FOLLOW, "project/src", S_IFDIR},
        {"in", LAST_LINK_KEEP, "project/in", S_IFLNK},
        {"second/", LAST_LINK_KEEP, "project/src", S_IFDIR},
        {"shortcut/../a.c", LAST_LINK_FOLLOW, "project/src/a.c", S_IFREG},
        {"out/new/deeper", LAST_LINK_FOLLOW, "photos/new/deeper", 0},
        {"dangling", LAST_LINK_FOLLOW, "photos/new.jpg", 0},
        {"../project/in/a.c", LAST_LINK_FOLLOW, "project/src/a.c", S_IFREG},
        {"/proc/self/cwd/a.txt", LAST_LINK_FOLLOW, "project/a.txt", S_IFREG},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct resolved at = resolved(rows[i].path, rows[i].last);
        const char *want = path_join(&fixture.arena, view.home, rows[i].from_home);
        cr_expect_str_eq(at.path, want, "%s gave %s", rows[i].path, at.path);
        cr_expect_eq(at.mode & S_IFMT, rows[i].type, "%s", rows[i].path);
    }
    cr_expect_str_eq(resolved("/../..", LAST_LINK_FOLLOW).path, "/");
}

Test(resolve, looks_in_the_private_tmp)
{
    fixture_write(format("%s/tmp/note", view.state), "");
    cr_assert_eq(symlink(view.workspace, format("%s/tmp/back", view.state)), 0);
    const struct resolved note = resolved("/tmp/note", LAST_LINK_FOLLOW);
    cr_expect_str_eq(note.host, format("%s/tmp/note", view.state));
    cr_expect(S_ISREG(note.mode));
    cr_expect_eq(resolved("/tmp/back/a.txt", LAST_LINK_FOLLOW).region->place, PLACE_WORKSPACE);
}

Test(resolve, ignores_links_that_the_sandbox_lacks)
{
    cr_assert_eq(symlink("project", "../alias"), 0);
    cr_expect_eq(resolved("../alias/a.txt", LAST_LINK_FOLLOW).region->place, PLACE_OUTSIDE);
    cr_expect_str_eq(resolved("/dev/stdout", LAST_LINK_FOLLOW).path, "/dev/stdout");
}

Test(resolve, stops_at_loops_and_long_names)
{
    cr_assert_eq(symlink("loop", "loop"), 0);
    cr_expect_eq(status_of("loop", LAST_LINK_FOLLOW), RESOLVE_LOOP);
    cr_expect_eq(status_of("loop/x", LAST_LINK_KEEP), RESOLVE_LOOP);
    cr_expect_eq(status_of("loop", LAST_LINK_KEEP), RESOLVE_OK);
    cr_expect_eq(status_of(format("%0*d", NAME_MAX, 0), LAST_LINK_KEEP), RESOLVE_OK);
    cr_expect_eq(status_of(format("%0*d", NAME_MAX + 1, 0), LAST_LINK_KEEP), RESOLVE_TOO_LONG);
    const char *deep = "a";
    for (int i = 0; i < PATH_MAX / 200 + 1; i++)
        deep = format("%s/%0200d", deep, i);
    cr_expect_eq(status_of(deep, LAST_LINK_KEEP), RESOLVE_TOO_LONG);
}

Test(resolve, knows_who_can_change_what_a_host_path_leads_to)
{
    fixture_write("src/a", "");
    must_link("/usr/bin", in_workspace("exit"));
    must_link(in_workspace("exit"), in_home("through"));
    must_link(in_workspace("src"), in_home("into"));
    must_link("loop", in_workspace("loop"));
    const struct {
        const char *path;
        enum file_writer writer;
    } rows[] = {
        {"/usr/bin/env", WRITER_NONE},
        {"/tmp/of-the-host", WRITER_NONE},
        {in_home("missing/file"), WRITER_NONE},
        {in_workspace("../beside"), WRITER_NONE},
        {in_workspace(".git/config"), WRITER_GIT},
        {in_workspace(".envrc"), WRITER_GIT},
        {"src/missing", WRITER_ANY},
        {in_workspace("src/../../beside"), WRITER_ANY},
        {in_workspace("loop"), WRITER_ANY},
        {in_home("into/a"), WRITER_ANY},
        {in_home("through/env"), WRITER_ANY},
        {path_join(&fixture.arena, view.state, "home/.npmrc"), WRITER_ANY},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_eq(view_writer(&view, rows[i].path), rows[i].writer, "%s", rows[i].path);
}
