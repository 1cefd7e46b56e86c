#include "view/view.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "data/system.h"
#include "view/devices.h"
#include "view/gitdir.h"
#include "view/toolchains.h"
#include "view/workspace.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const system_folders[] = DATA_SYSTEM_FOLDERS;
static const char *const root_secrets[] = DATA_ROOT_SECRETS;

static const struct {
    const char *path, *state_name;
} scratch_folders[] = {{"/tmp", "tmp"}, {"/var/tmp", "var-tmp"}, {VIEW_PRIVATE_HOME, "home"}};

static void add_system_folder(struct survey *survey, const char *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    if (length < 0) {
        if (errno == EINVAL)
            regions_add(survey, path, PLACE_SYSTEM);
        return;
    }
    const char *link = arena_copy(survey->arena, target, (size_t)length);
    regions_put(survey, (struct region){.path = path, .host = path, .link = link, .place = PLACE_SYSTEM});
    /* Most lead into /usr, but some systems keep /opt in /var. */
    const char *real = starts_with(link, "usr/") ? NULL : survey_real(survey, path);
    if (real && !equals(real, "/"))
        regions_add(survey, real, PLACE_SYSTEM);
}

static void add_fixed_folders(struct survey *survey)
{
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        add_system_folder(survey, system_folders[i]);
    regions_add(survey, "/proc", PLACE_KERNEL);
    regions_add(survey, "/dev", PLACE_KERNEL);
    for (size_t i = 0; i < COUNT_OF(scratch_folders); i++) {
        const char *host = path_join(survey->arena, survey->view->state, scratch_folders[i].state_name);
        regions_put(survey,
                    (struct region){.path = scratch_folders[i].path, .host = host, .place = PLACE_SCRATCH});
    }
}

static void hide_home(struct survey *survey)
{
    const char *home = survey->view->home;
    /* A service account's home may be / or /usr, or be missing: then it has nothing of a user's to hide. */
    if (equals(view_region(survey->view, home)->path, home))
        return;
    if (regions_read_only(survey->view, home))
        regions_hide(survey, home);
    else
        regions_add(survey, home, PLACE_OUTSIDE);
}

static void hide_root_secret(struct survey *survey, const char *pattern)
{
    if (!strchr(pattern, '*')) {
        regions_hide(survey, pattern);
        return;
    }
    const struct strings paths =
        folder_matches(survey->arena, path_parent(survey->arena, pattern), path_name(pattern));
    VEC_EACH (path, &paths)
        regions_hide(survey, *path);
}

static void hide_root_secrets(struct survey *survey)
{
    if (geteuid() != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(root_secrets); i++)
        hide_root_secret(survey, root_secrets[i]);
}

/* A grant hands over everything within it, even the home folder. */
static void reveal(struct survey *survey, const char *grant, enum place place)
{
    VEC_EACH (region, &survey->view->regions)
        if (equals(region->path, survey->view->home) && path_within(region->path, grant))
            region->place = place;
}

static bool add_grant(struct survey *survey, const char *path, enum place place)
{
    const char *what = place == PLACE_WRITE_GRANT ? "write grant" : "read grant";
    const char *real = survey_real(survey, path);
    if (!real)
        return fail_errno(survey->error, "cannot use the %s %s", what, path);
    if (equals(real, "/") || view_region(survey->view, real)->place == PLACE_KERNEL)
        return fail(survey->error, "the %s %s would replace the sandbox's own /proc or /dev", what, path);
    if (place == PLACE_WRITE_GRANT && !workspace_spares_own(survey, what, real))
        return false;
    if (path_within(real, survey->state_folder))
        return fail(survey->error, "the %s %s lies in safesh's own state", what, path);
    if (!regions_writable(survey->view, real)) {
        reveal(survey, real, place);
        regions_add(survey, real, place);
    }
    return true;
}

static bool add_grants(struct survey *survey, const struct strings *paths, enum place place)
{
    VEC_EACH (path, paths)
        if (!add_grant(survey, *path, place))
            return false;
    return true;
}

static void alias_each(struct survey *survey, const struct strings *paths)
{
    VEC_EACH (path, paths) {
        const char *real = survey_real(survey, *path);
        if (real)
            regions_alias(survey, *path, real);
    }
}

/* The agent will use the names that the user knows. */
static void add_aliases(struct survey *survey, const char *named)
{
    regions_alias(survey, survey->config->home, survey->view->home);
    if (named)
        regions_alias(survey, named, survey->view->workspace);
    const char *current = getenv("PWD");
    if (current && !path_within(current, survey->view->workspace)) {
        const char *real = survey_real(survey, current);
        if (real && equals(real, survey->view->workspace))
            regions_alias(survey, current, real);
    }
    alias_each(survey, &survey->config->paths.write);
    alias_each(survey, &survey->config->paths.read);
}

/* Elsewhere it cannot be changed anyway, and a region would make it visible. */
static void protect_real(struct survey *survey, const char *path)
{
    const struct region *around = view_region(survey->view, path);
    const bool is_git_folder = around->place == PLACE_GIT && equals(around->path, path);
    if (regions_writable(survey->view, path) && around->place != PLACE_PROTECTED && !is_git_folder)
        regions_add(survey, path, PLACE_PROTECTED);
}

static void protect(struct survey *survey, const char *name)
{
    struct arena *arena = survey->arena;
    const char *path = path_join(arena, survey->view->workspace, name);
    if (strchr(name, '/') || equals(name, ".") || equals(name, "..")) {
        const char *spelling = survey_spelling(survey, path);
        path = spelling ? spelling : survey_real_or_missing(survey, path);
        path = path_join(arena, survey_real_or_missing(survey, path_parent(arena, path)), path_name(path));
    }
    protect_real(survey, path);
    char byte;
    const char *target = readlink(path, &byte, 1) > 0 ? survey_real(survey, path) : NULL;
    if (target && !equals(target, survey->view->workspace))
        protect_real(survey, target);
}

static const char *note_own(struct survey *survey, const char *path)
{
    const char *real = survey_real_or_missing(survey, path);
    const char *spelling = survey_spelling(survey, path);
    strings_add(survey->arena, &survey->own, real);
    if (spelling && !equals(spelling, real))
        strings_add(survey->arena, &survey->own, spelling);
    return real;
}

static void hide_own(struct survey *survey)
{
    /* The state may be missing now, but is made before anything runs. */
    if (regions_read_only(survey->view, survey->state_folder))
        regions_add(survey, survey->state_folder, PLACE_OUTSIDE);
    VEC_EACH (path, &survey->own)
        if (regions_read_only(survey->view, *path))
            regions_hide(survey, survey_real_or_missing(survey, *path));
}

struct view view_of_writable(struct arena *arena, const struct config *config)
{
    struct view view = {0};
    struct survey survey = {.arena = arena, .config = config, .view = &view};
    view.state = survey_real_or_missing(&survey, config->state_folder);
    VEC_EACH (path, &config->paths.write)
        regions_add(&survey, survey_real_or_missing(&survey, *path), PLACE_WRITE_GRANT);
    const char *workspace = config->workspace ? survey_real(&survey, config->workspace) : NULL;
    if (workspace)
        regions_add(&survey, workspace, PLACE_WORKSPACE);
    return view;
}

bool view_build(struct arena *arena, struct config *config, const char *workspace, struct view *view,
                struct error *error)
{
    *view = (struct view){0};
    struct survey survey = {.arena = arena, .config = config, .view = view, .error = error};
    view->home = survey_real_or_missing(&survey, config->home);
    survey.state_folder = note_own(&survey, config->state_folder);
    note_own(&survey, config->file);
    note_own(&survey, config->rules_folder);
    const char *named = workspace_named(workspace);
    if (!workspace_find(&survey, named) || !config_tighten(arena, view->workspace, config, error))
        return false;

    add_fixed_folders(&survey);
    hide_home(&survey);
    hide_root_secrets(&survey);
    regions_add(&survey, view->workspace, PLACE_WORKSPACE);
    if (!add_grants(&survey, &config->paths.write, PLACE_WRITE_GRANT) ||
        !add_grants(&survey, &config->paths.read, PLACE_READ_GRANT) || !gitdir_add(&survey))
        return false;
    VEC_EACH (name, &config->paths.protect)
        protect(&survey, *name);
    toolchains_add(&survey);
    add_aliases(&survey, named);
    if (!devices_add(&survey))
        return false;
    hide_own(&survey);
    regions_merge(&survey);
    return true;
}
