#include "view/resolve.h"

#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* The kernel's limit. */

struct walk {
    struct arena *arena;
    const struct view *view;
    const char *cwd;
    const char *done;    /* Resolved so far. */
    const char *rest;    /* Still to follow. */
    const char *missing; /* On the host, so that nothing below it need be looked for. */
    unsigned links;
};

/* The host's /proc says nothing of the sandbox's, but two of its links lead back to ordinary files. */
static const char *kernel_link(const struct walk *walk, const char *path)
{
    if (fnmatch("/proc/*/root", path, FNM_PATHNAME) == 0)
        return "/";
    return fnmatch("/proc/*/cwd", path, FNM_PATHNAME) == 0 ? walk->cwd : NULL;
}

static bool is_missing(const struct walk *walk, const char *host)
{
    return walk->missing && path_within(host, walk->missing);
}

/* NULL unless the sandbox has a symlink at `path`. */
static const char *link_target(struct walk *walk, const char *path)
{
    const struct region *region = view_region(walk->view, path);
    if (region->link)
        return region->link;
    if (region->place == PLACE_OUTSIDE)
        return NULL;
    if (region->place == PLACE_KERNEL)
        return kernel_link(walk, path);
    const char *host = region->place == PLACE_SCRATCH ? view_host_path(walk->arena, walk->view, path) : path;
    if (is_missing(walk, host))
        return NULL;
    char target[PATH_MAX];
    const ssize_t length = readlink(host, target, sizeof target);
    if (length < 0 && errno == ENOENT)
        walk->missing = host;
    return length > 0 ? arena_copy(walk->arena, target, (size_t)length) : NULL;
}

static enum resolve_status enter(struct walk *walk, const char *name, enum last_link last)
{
    const char *path = path_join(walk->arena, walk->done, name);
    if (strlen(name) > NAME_MAX || strlen(path) >= PATH_MAX)
        return RESOLVE_TOO_LONG;
    const char *target = *walk->rest || last == LAST_LINK_FOLLOW ? link_target(walk, path) : NULL;
    if (!target) {
        walk->done = path;
        return RESOLVE_OK;
    }
    if (++walk->links > MAX_LINKS)
        return RESOLVE_LOOP;
    if (target[0] == '/')
        walk->done = "/";
    walk->rest = arena_printf(walk->arena, "%s%s", target, walk->rest);
    return RESOLVE_OK;
}

static enum resolve_status step(struct walk *walk, enum last_link last)
{
    const char *start = walk->rest + strspn(walk->rest, "/");
    walk->rest = strchrnul(start, '/');
    const char *name = arena_copy(walk->arena, start, (size_t)(walk->rest - start));
    if (equals(name, ".."))
        walk->done = path_parent(walk->arena, walk->done);
    else if (*name && !equals(name, "."))
        return enter(walk, name, last);
    return RESOLVE_OK;
}

enum resolve_status resolve_path(struct arena *arena, const struct view *view, const char *cwd,
                                 const char *path, enum last_link last, struct resolved *out)
{
    if (strlen(path) >= PATH_MAX)
        return RESOLVE_TOO_LONG;
    ARENA_SCOPED(steps);
    struct walk walk = {&steps, view, cwd, .done = path[0] == '/' ? "/" : cwd, .rest = path};
    while (*walk.rest) {
        const enum resolve_status status = step(&walk, last);
        if (status != RESOLVE_OK)
            return status;
    }
    out->path = arena_string(arena, walk.done);
    out->host = view_host_path(arena, view, out->path);
    out->region = view_region(view, out->path);
    struct stat status;
    out->mode = !is_missing(&walk, out->host) && lstat(out->host, &status) == 0 ? status.st_mode : 0;
    return RESOLVE_OK;
}
