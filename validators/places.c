#include "validators/places.h"

#include "base/path.h"
#include "base/quote.h"
#include "config/grant.h"
#include "git/protection.h"
#include "validators/strict.h"
#include "view/access.h"

#include <fnmatch.h>
#include <sys/stat.h>

/* All that the sandbox's /dev holds. */
static const struct device {
    const char *pattern;
    bool writable, in_strict;
} devices[] = {
    {"/dev/null", true, true},   {"/dev/stdin", false, true},   {"/dev/stdout", true, true},
    {"/dev/stderr", true, true}, {"/dev/fd/[0-9]", true, true}, {"/proc/self/fd/[0-9]", true, true},
    {"/dev/zero", true, false},  {"/dev/full", true, false},    {"/dev/shm", true, false},
    {"/dev/shm/*", true, false}, {"/dev/random", false, false}, {"/dev/urandom", false, false},
    {"/dev/fd", false, false},   {"/dev/pts", false, false},    {"/dev/ptmx", false, false},
    {"/dev/tty", false, false},  {"/dev", false, false},
};

static const struct device *device_at(const struct resolved *at)
{
    for (size_t i = 0; at->region->place == PLACE_KERNEL && i < COUNT_OF(devices); i++)
        if (fnmatch(devices[i].pattern, at->path, 0) == 0)
            return &devices[i];
    return NULL;
}

static bool is_granted_device(const struct region *region)
{
    return region->place == PLACE_DEVICE || region->place == PLACE_SOCKET;
}

bool place_needs_workspace(const struct region *region)
{
    return region->place == PLACE_WORKSPACE || region->place == PLACE_WRITE_GRANT;
}

bool place_is_protected(const struct region *region)
{
    return region->place == PLACE_GIT || region->place == PLACE_PROTECTED;
}

/* The typed path, and where it leads if that is not plain to see. */
static const char *describe(struct arena *arena, const char *typed, const struct resolved *at)
{
    const char *shown = quote_word(arena, typed);
    if (ends_with(at->path, typed) || ends_with(arena_printf(arena, "%s/", at->path), typed))
        return shown;
    return arena_printf(arena, "%s (%s)", shown, quote_word(arena, at->path));
}

/* Tools keep their dot files in the private home, which is where an agent that types ~/.cache means to look.
 */
static const char *private_home_hint(const struct check_context *context, const struct resolved *at)
{
    const char *rest = path_below(at->path, context->view->home);
    if (!rest || rest[0] != '.')
        return "";
    const char *twin = path_join(context->arena, VIEW_PRIVATE_HOME, rest);
    struct stat status;
    if (lstat(view_host_path(context->arena, context->view, twin), &status) != 0)
        return ". ~ is the user's home; commands have their own, " VIEW_PRIVATE_HOME;
    return arena_printf(context->arena, ". ~ is the user's home; the sandbox has its own %s",
                        quote_word(context->arena, twin));
}

static bool strict_admits(const struct check_context *context, const struct resolved *at)
{
    const struct device *device = device_at(at);
    if (device)
        return device->in_strict;
    return is_granted_device(at->region) || path_within(at->path, context->view->workspace) ||
           at->region->place == PLACE_GIT ||
           (at->region->place == PLACE_SCRATCH && path_within(at->path, "/tmp"));
}

static void check_visible(struct check_context *context, const char *typed, const struct resolved *at,
                          enum access_kind needed)
{
    const enum place place = at->region->place;
    if (context->finding.decision == DECISION_DENY)
        return;
    if (context->config->profile == PROFILE_STRICT && !strict_admits(context, at))
        check_deny(context, "path.outside",
                   "%s is outside the workspace and /tmp, all that the strict profile allows",
                   describe(context->arena, typed, at));
    else if (place == PLACE_OUTSIDE)
        check_deny(context, "path.outside", "%s is outside the workspace: work there or in /tmp, or %s%s",
                   describe(context->arena, typed, at),
                   access_advice(context->arena, context->config, context->view, needed, at->path),
                   private_home_hint(context, at));
    else if (place == PLACE_KERNEL && path_within(at->path, "/dev") && !device_at(at))
        check_deny(context, "path.outside",
                   "%s is a device, and the sandbox has only /dev/null and its like, unless the user lists "
                   "it in paths.devices",
                   describe(context->arena, typed, at));
}

void place_read(struct check_context *context, const char *typed, const struct resolved *at)
{
    check_visible(context, typed, at, ACCESS_READ);
}

void place_write(struct check_context *context, const char *typed, const struct resolved *at)
{
    check_visible(context, typed, at, ACCESS_WRITE);
    strict_check_write(context, at);
    const enum place place = at->region->place;
    const struct device *device = device_at(at);
    struct error reason;
    if (place_needs_workspace(at->region) &&
        !git_protection_allows_write(context->view, at->path, S_ISREG(at->mode), &reason))
        check_deny(context, "path.protected", "%s", reason.text);
    if (place_needs_workspace(at->region) || place == PLACE_SCRATCH || is_granted_device(at->region) ||
        (device && device->writable))
        return;
    const char *shown = describe(context->arena, typed, at);
    if (place == PLACE_GIT && ends_with(at->path, ".lock"))
        check_deny(
            context, "path.protected",
            "%s is a lock of git's. Once no git is running here, a plain `rm` of only such files is allowed",
            shown);
    else if (place == PLACE_GIT)
        check_deny(context, "path.protected", "%s belongs to git: change it with a git command", shown);
    else if (place == PLACE_PROTECTED)
        check_deny(context, "path.protected", "%s is protected: only the user can change it", shown);
    else if (place == PLACE_READ_GRANT)
        check_deny(context, "path.readonly", "%s is read-only: write in the workspace or /tmp, or %s", shown,
                   access_advice(context->arena, context->config, context->view, ACCESS_WRITE, at->path));
    else
        check_deny(context, "path.readonly", "%s is read-only: write in the workspace or /tmp", shown);
}

/* The user may let a whole worktree go, and its protected paths with it. */
static void ask_for_worktrees(struct check_context *context, const struct resolved *at)
{
    VEC_EACH (region, &context->view->regions) {
        const char *top = path_parent(context->arena, region->path);
        if (!region->of_worktree || !equals(path_name(region->path), ".git") || !path_within(top, at->path))
            continue;
        check_ask(
            context, "path.nested_repository",
            "%s is a git worktree, whose changes may exist nowhere else; `git worktree remove` checks that",
            quote_word(context->arena, top));
        strings_add(context->arena, &context->deleted_worktrees, top);
    }
}

static void check_contents(struct check_context *context, const char *typed, const struct resolved *at,
                           enum role role)
{
    if (role == ROLE_DELETE && S_ISDIR(at->mode) && !(context->grants & GRANT_GIT))
        ask_for_worktrees(context, at);
    VEC_EACH (region, &context->view->regions) {
        struct stat status;
        if (!path_within(region->path, at->path) || lstat(region->host, &status) != 0 ||
            (region->of_worktree &&
             (context->grants & GRANT_GIT || path_within_any(region->path, &context->deleted_worktrees))))
            continue;
        check_deny(context, place_is_protected(region) ? "path.protected" : "path.root",
                   "%s holds %s, which must stay: name the other things in it",
                   quote_word(context->arena, typed), quote_word(context->arena, region->path));
    }
}

void place_remove(struct check_context *context, const char *typed, const struct resolved *at, enum role role)
{
    place_write(context, typed, at);
    if (is_granted_device(at->region) ||
        (at->region->place == PLACE_KERNEL && !starts_with(at->path, "/dev/shm/")))
        check_deny(context, "path.readonly", "%s cannot be removed or replaced",
                   describe(context->arena, typed, at));
    else if (equals(at->path, at->region->path))
        check_deny(context, "path.root", "%s is %s itself, which must stay: name things in it",
                   describe(context->arena, typed, at),
                   at->region->place == PLACE_WORKSPACE ? "the workspace"
                   : at->region->place == PLACE_SCRATCH ? "a scratch folder"
                                                        : "a grant");
    else
        check_contents(context, typed, at, role);
    strict_check_removal(context, at);
}
