#include "view/resolve.h"

#include "base/path.h"
#include "base/text.h"
#include "view/regions.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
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
    bool on_host;            /* Follow the host's tree, not the sandbox's. */
    enum file_writer writer; /* On the host: the worst of all that decided where the path leads. */
};

static void note_writer(struct walk *walk, const char *host)
{
    const struct view *view = walk->view;
    if (view->state && path_within(host, view->state))
        walk->writer = WRITER_ANY;
    else if (regions_writable(view, host))
        walk->writer = MIN(walk->writer, region_writer(view_region(view, host)));
}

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

static const char *host_link(struct walk *walk, const char *host)
{
    if (is_missing(walk, host))
        return NULL;
    char target[PATH_MAX];
    const ssize_t length = readlink(host, target, sizeof target);
    if (length < 0 && errno == ENOENT)
        walk->missing = host;
    return length > 0 ? arena_copy(walk->arena, target, (size_t)length) : NULL;
}

/* NULL unless there is a symlink at `path`. */
static const char *link_target(struct walk *walk, const char *path)
{
    if (walk->on_host)
        return host_link(walk, path);
    const struct region *region = view_region(walk->view, path);
    if (region->link)
        return region->link;
    if (region->place == PLACE_OUTSIDE)
        return NULL;
    if (region->place == PLACE_KERNEL)
        return kernel_link(walk, path);
    return host_link(walk, view_host_path(walk->arena, walk->view, path));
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
    if (walk->on_host)
        note_writer(walk, path);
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
    if (!equals(name, ".."))
        return *name && !equals(name, ".") ? enter(walk, name, last) : RESOLVE_OK;
    /* The folder that this leaves could be replaced by a symlink, unless it is a mount point. */
    if (walk->on_host && !equals(view_region(walk->view, walk->done)->path, walk->done))
        note_writer(walk, walk->done);
    walk->done = path_parent(walk->arena, walk->done);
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

enum file_writer view_writer(const struct view *view, const char *path)
{
    char cwd[PATH_MAX] = "/";
    if (path[0] != '/' && !getcwd(cwd, sizeof cwd))
        return WRITER_ANY;
    ARENA_SCOPED(steps);
    struct walk walk = {&steps, view, .done = cwd, .rest = path, .on_host = true, .writer = WRITER_NONE};
    /* Where the kernel would give up, what was followed so far decides. */
    while (*walk.rest && step(&walk, LAST_LINK_FOLLOW) == RESOLVE_OK)
        continue;
    note_writer(&walk, walk.done);
    return walk.writer;
}
