#include "view/view.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "data/system.h"
#include "view/caches.h"
#include "view/clients.h"
#include "view/devices.h"
#include "view/gitdir.h"
#include "view/protect.h"
#include "view/toolchains.h"
#include "view/variables.h"
#include "view/workspace.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const system_folders[] = DATA_SYSTEM_FOLDERS;
static const char *const root_secrets[] = DATA_ROOT_SECRETS;

static const struct {
    const char *path, *state_name;
} scratch_folders[] = {{"/tmp", "tmp"}, {"/var/tmp", "var-tmp"}, {VIEW_PRIVATE_HOME, "home"}};

static void add_system_folder(struct view_builder *builder, const char *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    if (length < 0) {
        if (errno == EINVAL)
            regions_add(builder, path, PLACE_SYSTEM);
        return;
    }
    const char *link = arena_copy(builder->arena, target, (size_t)length);
    regions_put(builder, (struct region){.path = path, .host = path, .link = link, .place = PLACE_SYSTEM});
    /* Most lead into /usr, but some systems keep /opt in /var. */
    const char *real = starts_with(link, "usr/") ? NULL : host_real(builder, path);
    if (real && !equals(real, "/"))
        regions_add(builder, real, PLACE_SYSTEM);
}

static void add_fixed_folders(struct view_builder *builder)
{
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        add_system_folder(builder, system_folders[i]);
    regions_add(builder, "/proc", PLACE_KERNEL);
    regions_add(builder, "/dev", PLACE_KERNEL);
    for (size_t i = 0; i < COUNT_OF(scratch_folders); i++) {
        const char *host = path_join(builder->arena, builder->view->state, scratch_folders[i].state_name);
        regions_put(builder,
                    (struct region){.path = scratch_folders[i].path, .host = host, .place = PLACE_SCRATCH});
    }
}

static void hide_home(struct view_builder *builder)
{
    const char *home = builder->view->home;
    /* A service account's home may be / or /usr, or be missing: then it has nothing of a user's to hide. */
    if (equals(view_region(builder->view, home)->path, home))
        return;
    if (regions_read_only(builder->view, home))
        regions_hide(builder, home);
    else
        regions_add(builder, home, PLACE_OUTSIDE);
}

static void hide_root_secret(struct view_builder *builder, const char *pattern)
{
    if (!strchr(pattern, '*')) {
        regions_hide(builder, pattern);
        return;
    }
    const struct strings paths =
        folder_matches(builder->arena, path_parent(builder->arena, pattern), path_name(pattern));
    VEC_EACH (path, &paths)
        regions_hide(builder, *path);
}

static void hide_root_secrets(struct view_builder *builder)
{
    if (geteuid() != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(root_secrets); i++)
        hide_root_secret(builder, root_secrets[i]);
}

/* A grant hands over everything within it, even the home folder. */
static void reveal(struct view_builder *builder, const char *grant, enum place place)
{
    VEC_EACH (region, &builder->view->regions)
        if (equals(region->path, builder->view->home) && path_within(region->path, grant))
            region->place = place;
}

static bool add_grant(struct view_builder *builder, const char *path, enum place place)
{
    const char *what = place == PLACE_WRITE_GRANT ? "write grant" : "read grant";
    const char *real = host_real(builder, path);
    if (!real)
        return fail_errno(builder->error, "cannot use the %s %s", what, path);
    if (equals(real, "/") || view_region(builder->view, real)->place == PLACE_KERNEL)
        return fail(builder->error, "the %s %s would replace the sandbox's own /proc or /dev", what, path);
    if (place == PLACE_WRITE_GRANT && !workspace_spares_own(builder, what, real))
        return false;
    if (path_within(real, builder->state_folder))
        return fail(builder->error, "the %s %s lies in safesh's own state", what, path);
    if (!regions_writable(builder->view, real)) {
        reveal(builder, real, place);
        regions_add(builder, real, place);
    }
    return true;
}

static bool add_grants(struct view_builder *builder, const struct strings *paths, enum place place)
{
    VEC_EACH (path, paths)
        if (!add_grant(builder, *path, place))
            return false;
    return true;
}

static void alias_each(struct view_builder *builder, const struct strings *paths)
{
    VEC_EACH (path, paths) {
        const char *real = host_real(builder, *path);
        if (real)
            regions_alias(builder, *path, real);
    }
}

/* The agent will use the names that the user knows. */
static void add_aliases(struct view_builder *builder, const char *named)
{
    regions_alias(builder, builder->config->home, builder->view->home);
    if (named)
        regions_alias(builder, named, builder->view->workspace);
    const char *current = getenv("PWD");
    if (current && !path_within(current, builder->view->workspace)) {
        const char *real = host_real(builder, current);
        if (real && equals(real, builder->view->workspace))
            regions_alias(builder, current, real);
    }
    alias_each(builder, &builder->config->paths.write);
    alias_each(builder, &builder->config->paths.read);
}

static const char *note_own(struct view_builder *builder, const char *path)
{
    const char *real = host_real_or_missing(builder, path);
    const char *spelling = host_spelling(builder, path);
    strings_add(builder->arena, &builder->own, real);
    if (spelling && !equals(spelling, real))
        strings_add(builder->arena, &builder->own, spelling);
    return real;
}

static void hide_own(struct view_builder *builder)
{
    /* The state may be missing now, but is made before anything runs. */
    if (regions_read_only(builder->view, builder->state_folder))
        regions_add(builder, builder->state_folder, PLACE_OUTSIDE);
    VEC_EACH (path, &builder->own)
        if (regions_read_only(builder->view, *path))
            regions_hide(builder, host_real_or_missing(builder, *path));
}

/* The file, if none of its lines has `id` as its third field. Otherwise NULL. */
static const char *accounts_lacking(const struct view_builder *builder, const char *file, unsigned id)
{
    const char *text = host_text(builder, file), *field = arena_printf(builder->arena, ":%u:", id);
    for (const char *line = text; *line; line = strchrnul(line, '\n'), line += *line != '\0') {
        const char *name_end = strchr(line, ':'), *password_end = name_end ? strchr(name_end + 1, ':') : NULL;
        if (password_end && starts_with(password_end, field))
            return NULL;
    }
    return *text ? arena_printf(builder->arena, "%s%s", text, ends_with(text, "\n") ? "" : "\n") : NULL;
}

/* LDAP, SSSD and systemd-homed answer on sockets that the sandbox hides, so their answer goes in a file. */
static void name_user(struct view_builder *builder)
{
    const char *users = accounts_lacking(builder, "/etc/passwd", geteuid());
    const struct passwd *user = users ? getpwuid(geteuid()) : NULL;
    if (!user)
        return;
    builder_add_file(builder, "/etc/passwd",
                     arena_printf(builder->arena, "%s%s:x:%u:%u:%s:%s:/bin/sh\n", users, user->pw_name,
                                  user->pw_uid, user->pw_gid,
                                  strip_all(builder->arena, user->pw_gecos ? user->pw_gecos : "", ":\n"),
                                  VIEW_PRIVATE_HOME));
    const char *groups = accounts_lacking(builder, "/etc/group", getegid());
    const struct group *group = groups ? getgrgid(getegid()) : NULL;
    if (group)
        builder_add_file(builder, "/etc/group",
                         arena_printf(builder->arena, "%s%s:x:%u:\n", groups, group->gr_name, group->gr_gid));
}

struct view view_of_writable(struct arena *arena, const struct config *config)
{
    struct view view = {0};
    struct view_builder builder = {.arena = arena, .config = config, .view = &view};
    view.state = host_real_or_missing(&builder, config->state_folder);
    VEC_EACH (path, &config->paths.write)
        regions_add(&builder, host_real_or_missing(&builder, *path), PLACE_WRITE_GRANT);
    const char *workspace = config->workspace ? host_real(&builder, config->workspace) : NULL;
    if (workspace)
        regions_add(&builder, workspace, PLACE_WORKSPACE);
    return view;
}

bool view_build(struct arena *arena, struct config *config, const char *workspace, struct view *view,
                struct error *error)
{
    *view = (struct view){0};
    struct view_builder builder = {.arena = arena, .config = config, .view = view, .error = error};
    view->home = host_real_or_missing(&builder, config->home);
    builder.state_folder = note_own(&builder, config->state_folder);
    note_own(&builder, config->file);
    note_own(&builder, config->rules_folder);
    const char *named = workspace_named(workspace);
    if (!workspace_find(&builder, named) || !config_tighten(arena, view->workspace, config, error))
        return false;

    add_fixed_folders(&builder);
    hide_home(&builder);
    hide_root_secrets(&builder);
    regions_add(&builder, view->workspace, PLACE_WORKSPACE);
    if (!add_grants(&builder, &config->paths.write, PLACE_WRITE_GRANT) ||
        !add_grants(&builder, &config->paths.read, PLACE_READ_GRANT) || !gitdir_add(&builder))
        return false;
    protect_add(&builder);
    toolchains_add(&builder);
    clients_add_skills(&builder);
    variables_add(&builder);
    caches_add(&builder);
    name_user(&builder);
    add_aliases(&builder, named);
    if (!devices_add(&builder))
        return false;
    hide_own(&builder);
    regions_merge(&builder);
    return true;
}
