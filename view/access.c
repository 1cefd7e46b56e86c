#include "view/access.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "config/values.h"
#include "view/workspace.h"

#include <errno.h>
#include <sys/stat.h>

static const struct {
    const char *name, *phrase;
    size_t setting;
} kinds[] = {
    [ACCESS_READ] = {"read", "read", offsetof(struct config, paths.read)},
    [ACCESS_WRITE] = {"write", "read and change", offsetof(struct config, paths.write)},
    [ACCESS_HOST] = {"host", "connect to", offsetof(struct config, network.hosts)},
    [ACCESS_PORT] = {"port", "connect to this machine's port", offsetof(struct config, network.host_ports)},
    [ACCESS_LOGIN] = {"login", "install packages with your login for",
                      offsetof(struct config, network.logins)},
};

enum access_kind access_kind_named(const char *name)
{
    for (enum access_kind kind = ACCESS_READ; kind <= ACCESS_LOGIN; kind++)
        if (equals(kinds[kind].name, name))
            return kind;
    return ACCESS_NONE;
}

const char *access_kind_name(enum access_kind kind)
{
    return kinds[kind].name;
}

bool access_is_path(enum access_kind kind)
{
    return kind == ACCESS_READ || kind == ACCESS_WRITE;
}

static const char *real_path(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return file_real_path(path, real) ? arena_string(arena, real) : NULL;
}

static bool overlaps(struct arena *arena, const char *path, const char *other)
{
    const char *real = real_path(arena, other);
    other = real ? real : other;
    return path_within(path, other) || path_within(other, path);
}

/* A dotfile manager leaves symlinks in the home folder, and keeps ~/.ssh itself under a plain name. */
static bool overlaps_hidden(struct arena *arena, const char *path, const char *home)
{
    struct strings names = {0};
    if (!folder_list(arena, home, &names))
        return errno != ENOENT;
    VEC_EACH (name, &names)
        if (**name == '.' && overlaps(arena, path, path_join(arena, home, *name)))
            return true;
    return false;
}

static const char *path_objection(struct arena *arena, const struct config *config, const struct view *view,
                                  struct access *access)
{
    const char *typed_in_home = path_below(access->target, view->home),
               *path = real_path(arena, access->target);
    if (config->profile == PROFILE_STRICT)
        return "the strict profile allows only the workspace and /tmp";
    if (typed_in_home && *typed_in_home == '.')
        return "the home folder's hidden files hold the user's keys and settings";
    if (!path)
        return "it does not exist";
    access->target = path;
    if (path_within(view->home, path))
        return "it is the home folder, or contains it";
    if (overlaps(arena, path, config->state_folder) || overlaps(arena, path, config->file) ||
        overlaps(arena, path, config->rules_folder) ||
        (access->kind == ACCESS_WRITE && overlaps(arena, path, "/proc/self/exe")))
        return "safesh's own files are there";
    if (overlaps_hidden(arena, path, view->home))
        return "the home folder's hidden files hold the user's keys and settings";
    const enum place place = view_region(view, path)->place;
    if (place == PLACE_GIT || place == PLACE_PROTECTED)
        return "it is protected, which no grant changes";
    if (place == PLACE_SCRATCH && equals(view_region(view, path)->path, path))
        return "the sandbox has its own";
    if (workspace_is_system_folder(path, view->home))
        return "it belongs to the system";
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
        return "it is neither a folder nor a plain file";
    return equals(quote_visible(arena, path), path) ? NULL : "its name has control characters";
}

const char *access_objection(struct arena *arena, const struct config *config, const struct view *view,
                             struct access *access)
{
    if (access_is_path(access->kind))
        return path_objection(arena, config, view, access);
    if (access->kind == ACCESS_LOGIN && *access->target == '*')
        return "a login is for one host";
    const struct key_value setting = {.arena = arena};
    const char *wanted = (access->kind == ACCESS_PORT ? accept_port : accept_host)(&setting, &access->target);
    if (wanted)
        return arena_printf(arena, "it must be %s", wanted);
    const char *colon = strrchr(access->target, ':'), *port = colon ? colon + 1 : NULL;
    const bool has_port = colon && (colon == strchr(access->target, ':') || colon[-1] == ']');
    return has_port && accept_port(&setting, &port) ? "its port must be from 1 to 65535" : NULL;
}

bool access_is_granted(const struct config *config, const struct view *view, struct access access)
{
    if (!access_is_path(access.kind))
        return strings_contain((const void *)((const char *)config + kinds[access.kind].setting),
                               access.target);
    const enum place place = view_region(view, access.target)->place;
    return place == PLACE_WORKSPACE || place == PLACE_WRITE_GRANT ||
           (access.kind == ACCESS_READ && (place == PLACE_READ_GRANT || place == PLACE_SYSTEM));
}

void access_grant(struct arena *arena, struct config *config, struct access access)
{
    strings_add(arena, (void *)((char *)config + kinds[access.kind].setting), access.target);
}

const char *access_describe(struct arena *arena, struct access access)
{
    return arena_printf(arena, "%s %s", kinds[access.kind].phrase, quote_word(arena, access.target));
}

const char *access_command(struct arena *arena, struct access access)
{
    return arena_printf(arena, "safesh request --%s %s", kinds[access.kind].name,
                        quote_word(arena, access.target));
}

const char *access_advice(struct arena *arena, const struct config *config, const struct view *view,
                          enum access_kind kind, const char *path)
{
    /* A file is seldom needed without its neighbours, so its folder comes first. */
    struct stat status;
    const bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const char *const targets[] = {is_folder ? path : path_parent(arena, path), path};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        struct access access = {kind, targets[i]};
        if (!access_objection(arena, config, view, &access))
            return arena_printf(arena, "ask the user with `%s --why REASON`", access_command(arena, access));
    }
    return arena_printf(arena, "ask the user to grant it with --%s", kinds[kind].name);
}
