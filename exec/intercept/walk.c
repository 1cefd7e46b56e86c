/* openat2 cannot do this: the sandbox's /proc has no `self` for us, and RESOLVE_IN_ROOT follows none of the
 * links in it. */
#include "exec/intercept/walk.h"

#include "base/file.h"
#include "exec/intercept/caller.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MOST_SYMLINKS = 40, PROC_ROOT_INODE = 1, DECIMAL = 10 };

struct walker {
    struct arena *arena;
    const struct path_arg *arg;
    int root, here;
    const char *rest;
    unsigned symlinks;
};

static bool move_to(struct walker *walker, int fd)
{
    fd_close(&walker->here);
    walker->here = fd;
    return fd >= 0;
}

static bool move_to_root(struct walker *walker)
{
    return move_to(walker, fcntl(walker->root, F_DUPFD_CLOEXEC, 0));
}

static bool is_at_root(const struct walker *walker)
{
    struct statx here, root;
    return statx(walker->here, "", AT_EMPTY_PATH, STATX_INO | STATX_MNT_ID, &here) == 0 &&
           statx(walker->root, "", AT_EMPTY_PATH, STATX_INO | STATX_MNT_ID, &root) == 0 &&
           here.stx_ino == root.stx_ino && here.stx_mnt_id == root.stx_mnt_id;
}

static bool enter_self(struct walker *walker)
{
    static const char descriptors[] = "/fd/";
    const pid_t thread = walker->arg->thread;
    if (!starts_with(walker->rest, descriptors) || !isdigit((unsigned char)walker->rest[strlen(descriptors)]))
        return move_to(walker, open(caller_entry(thread, "").text, O_PATH | O_CLOEXEC));
    char *end;
    const long fd = strtol(walker->rest + strlen(descriptors), &end, DECIMAL);
    walker->rest = end;
    if (move_to(walker, caller_open(thread, (int)fd)))
        return true;
    errno = errno == EBADF ? ENOENT : errno;
    return false;
}

static bool follow(struct walker *walker, const char *name)
{
    struct statfs system;
    struct stat folder;
    errno = ELOOP;
    if (++walker->symlinks > MOST_SYMLINKS || fstatfs(walker->here, &system) != 0 ||
        fstat(walker->here, &folder) != 0)
        return false;
    if (system.f_type == PROC_SUPER_MAGIC && folder.st_ino != PROC_ROOT_INODE)
        return move_to(walker, openat(walker->here, name, O_PATH | O_CLOEXEC));
    if (system.f_type == PROC_SUPER_MAGIC && (equals(name, "self") || equals(name, "thread-self")))
        return enter_self(walker);
    char target[PATH_MAX];
    const ssize_t length = readlinkat(walker->here, name, target, sizeof target);
    if (length <= 0)
        return false;
    walker->rest = arena_printf(walker->arena, "%.*s%s", (int)length, target, walker->rest);
    return target[0] != '/' || move_to_root(walker);
}

static bool step(struct walker *walker, const char *name, bool following)
{
    if (equals(name, "..") && is_at_root(walker))
        return true;
    const int next = openat(walker->here, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (next < 0)
        return false;
    if (!following || (fstat(next, &status) == 0 && !S_ISLNK(status.st_mode)))
        return move_to(walker, next);
    close(next);
    return follow(walker, name);
}

static bool is_folder(int fd)
{
    struct stat status;
    errno = ENOTDIR;
    return fstat(fd, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool walk_rest(struct walker *walker, const char **last)
{
    const struct path_arg *arg = walker->arg;
    while (*(walker->rest += strspn(walker->rest, "/"))) {
        const char *name = arena_copy(walker->arena, walker->rest, strcspn(walker->rest, "/"));
        walker->rest += strlen(name);
        const bool is_last = !walker->rest[strspn(walker->rest, "/")];
        if (is_last && arg->end == WALK_NAME && !equals(name, ".") && !equals(name, "..")) {
            *last = name;
            return is_folder(walker->here);
        }
        /* A slash after the last name makes the kernel follow it too. */
        if (!step(walker, name, *walker->rest || arg->end == WALK_FOLLOW)) {
            *last = name;
            return is_last && errno == ENOENT && arg->may_be_missing && walker->here >= 0;
        }
    }
    return true;
}

int walk(struct arena *arena, const struct path_arg *arg, const char **name)
{
    *name = NULL;
    FD_SCOPED root = arg->start_is_root ? caller_open(arg->thread, arg->start)
                                        : open(caller_entry(arg->thread, "root").text, O_PATH | O_CLOEXEC);
    struct walker walker = {.arena = arena, .arg = arg, .root = root, .here = -1, .rest = arg->path};
    const bool started =
        root >= 0 && (arg->path[0] == '/' ? move_to_root(&walker)
                                          : move_to(&walker, caller_open(arg->thread, arg->start)));
    if (!started || !walk_rest(&walker, name))
        fd_close(&walker.here);
    return walker.here;
}
