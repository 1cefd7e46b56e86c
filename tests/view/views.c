#include "tests/view/views.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

struct config_options view_options;

static const struct view *build(const char *workspace, struct error *error)
{
    struct config *config = ARENA_NEW(&fixture.arena, struct config);
    struct view *view = ARENA_NEW(&fixture.arena, struct view);
    cr_assert(config_load(&fixture.arena, &view_options, config, error), "%s", error->text);
    return view_build(&fixture.arena, config, workspace, view, error) ? view : NULL;
}

const struct view *must_view(const char *workspace)
{
    struct error error = {0};
    const struct view *view = build(workspace, &error);
    cr_assert_not_null(view, "%s", error.text);
    return view;
}

void expect_no_view(const char *workspace, const char *words)
{
    struct error error = {0};
    cr_expect_null(build(workspace, &error), "accepted where '%s' was expected", words);
    cr_expect_not_null(strstr(error.text, words), "'%s' lacks '%s'", error.text, words);
}

void expect_place(const struct view *view, const char *path, enum place place)
{
    const struct region *region = view_region(view, path);
    cr_expect_eq(region->place, place, "%s is in %s, place %d", path, region->path, region->place);
}

const char *in_home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

const char *in_root(const char *name)
{
    return format("%s/%s", fixture.root, name);
}

const char *in_workspace(const char *name)
{
    return format("%s/%s", fixture.workspace, name);
}

void must_link(const char *target, const char *path)
{
    cr_assert_eq(symlink(target, path), 0, "cannot link %s", path);
}
