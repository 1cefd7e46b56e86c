#include "exec/intercept/lookup.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char deleted[] = " (deleted)";

static int open_in_view(const struct lookup *lookup, const char *path, int flags)
{
    return direct_open(lookup->root, path, O_PATH | flags, RESOLVE_IN_ROOT);
}

static bool is_in_view(const struct lookup *lookup, const char *path, int flags)
{
    FD_SCOPED file = open_in_view(lookup, path, flags);
    return file >= 0;
}

/* The kernel gives a path from the root of the file's own mount namespace. */
static const char *read_link(struct arena *scratch, const char *link)
{
    char path[PATH_MAX];
    const ssize_t length = readlink(link, path, sizeof path);
    return length < 0 ? NULL : arena_copy(scratch, path, (size_t)length);
}

/* From the root, or NULL if that takes more than joining the path to its start. */
static const char *spell_plain(struct arena *scratch, struct lookup *lookup, const struct path_arg *arg)
{
    if (arg->start_is_root || !*arg->path)
        return NULL;
    const char *path = arg->path + (starts_with(arg->path, "./") && arg->path[2] != '/' ? 2 : 0);
    if (*path != '/') {
        const char *start = caller_read_link(scratch, &lookup->links, arg->thread, arg->start);
        if (!start || *start != '/' || ends_with(start, deleted))
            return NULL;
        path = path_join(scratch, start, path);
    }
    return path_is_tidy(path) ? path : NULL;
}

/* No symlink can take the place of a mount point, so a name directly in /tmp needs no look. */
static bool is_top_of_scratch(const struct region *region, const char *path)
{
    return region->place == PLACE_SCRATCH && !region->link && !strchr(path_below(path, region->path), '/');
}

/* False with ENOENT if something on the way is missing. The kernel has spelled the folder of a single name,
 * so only that name is in doubt. */
static bool has_no_symlink(const struct lookup *lookup, const struct path_arg *arg,
                           const struct region *region, const char *path)
{
    if (strchr(arg->path, '/') && !is_top_of_scratch(region, path))
        return is_in_view(lookup, path, arg->end == WALK_FOLLOW ? 0 : O_NOFOLLOW);
    errno = ELOOP;
    return arg->end != WALK_FOLLOW ||
           (readlinkat(lookup->root, path + 1, &(char){0}, 1) < 0 && errno == EINVAL);
}

/* Nearly every path has no symlink and no `..`, and is then its own answer. Nothing is remembered between
 * calls, since the user or another command may rename a folder at any time. */
static bool find_plain(struct arena *scratch, struct lookup *lookup, const struct path_arg *arg,
                       struct target *target)
{
    const char *path = lookup->rearranged ? NULL : spell_plain(scratch, lookup, arg);
    if (!path)
        return false;
    const struct region *region = view_region(lookup->view, path);
    const bool is_there = has_no_symlink(lookup, arg, region, path);
    /* A symlink on the way gives ELOOP first. If it is a folder that is missing, the call fails by itself. */
    if (!is_there && (errno != ENOENT || !(arg->end == WALK_NAME || arg->may_be_missing)))
        return false;
    *target = (struct target){path, region, .is_absent = !is_there};
    return true;
}

static bool is_file_at(const struct lookup *lookup, const char *path, const struct stat *file)
{
    FD_SCOPED fd = open_in_view(lookup, path, O_NOFOLLOW);
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

/* Wherever a folder is mounted, the names below it stay: so some tail of `seen` leads from a source to it. */
static const char *identify(struct arena *scratch, const struct lookup *lookup, const char *seen,
                            const struct stat *file)
{
    if (is_file_at(lookup, seen, file))
        return seen;
    for (const char *tail = seen;; tail = strchrnul(tail + 1, '/')) {
        VEC_EACH (source, &lookup->sources) {
            const char *path = *tail && tail[1] ? path_join(scratch, *source, tail + 1) : *source;
            if (is_file_at(lookup, path, file))
                return path;
        }
        if (!*tail)
            return NULL;
    }
}

static bool shares_device_with_journaled(const struct view *view, const struct stat *file)
{
    struct stat status;
    VEC_EACH (region, &view->regions)
        if (region->place >= PLACE_WRITE_GRANT && stat(region->host, &status) == 0 &&
            status.st_dev == file->st_dev)
            return true;
    return false;
}

static bool name_open_file(struct arena *scratch, const struct lookup *lookup, int fd, struct target *target)
{
    const char *link = arena_printf(scratch, "/proc/self/fd/%d", fd), *seen = read_link(scratch, link);
    struct stat file;
    if (!seen || fstat(fd, &file) != 0)
        return false;
    if (*seen != '/')
        return true;
    const bool is_doubtful = lookup->rearranged || ends_with(seen, deleted);
    target->path = is_doubtful ? identify(scratch, lookup, seen, &file) : seen;
    if (!target->path && ends_with(seen, deleted))
        *target = (struct target){.link = link, .old_path = seen};
    if (target->path || target->link || !shares_device_with_journaled(lookup->view, &file))
        return true;
    errno = ENOTUNIQ;
    return false;
}

bool lookup_find(struct arena *scratch, struct lookup *lookup, const struct path_arg *arg,
                 struct target *target)
{
    *target = (struct target){0};
    if (find_plain(scratch, lookup, arg, target))
        return true;
    const char *name;
    const int fd = walk(scratch, arg, &name);
    if (fd < 0)
        return false;
    fd_hold(scratch, fd);
    if (!name_open_file(scratch, lookup, fd, target))
        return false;
    /* The kernel makes, removes and renames nothing that is spelled `.` or `..`. */
    if (!name && arg->end == WALK_NAME)
        *target = (struct target){0};
    if (name && target->path)
        target->path = path_join(scratch, target->path, name);
    if (target->path)
        target->region = view_region(lookup->view, target->path);
    errno = ENOENT;
    return !name || !target->link;
}

void lookup_note_mount(struct lookup *lookup, const char *source)
{
    /* pivot_root moves the whole view without naming it. */
    if (!lookup->rearranged)
        strings_add(lookup->arena, &lookup->sources, "/");
    lookup->rearranged = true;
    if (source && !strings_contain(&lookup->sources, source))
        strings_add(lookup->arena, &lookup->sources, arena_string(lookup->arena, source));
}
