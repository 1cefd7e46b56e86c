#include "undo/journal/nofollow.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* A permission that is taken back when its scope ends. */
struct loan {
    int fd;
    mode_t mode;
};
#define LOAN_SCOPED __attribute__((cleanup(take_back), unused)) const struct loan

struct fd_name nofollow_fd_name(int fd)
{
    struct fd_name name;
    snprintf(name.text, sizeof name.text, "/proc/self/fd/%d", fd);
    return name;
}

static struct loan lend(int fd, mode_t permission)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || (status.st_mode & permission) ||
        chmod(nofollow_fd_name(fd).text, (status.st_mode & ALLPERMS) | permission) != 0)
        return (struct loan){.fd = -1};
    return (struct loan){fd, status.st_mode & ALLPERMS};
}

static void take_back(const struct loan *loan)
{
    const int cause = errno;
    if (loan->fd >= 0)
        chmod(nofollow_fd_name(loan->fd).text, loan->mode);
    errno = cause;
}

static int handle_from_parent(const char *path, int flags)
{
    ARENA_SCOPED(arena);
    FD_SCOPED parent = nofollow_open(path_parent(&arena, path), O_PATH | O_DIRECTORY);
    if (parent < 0)
        return -1;
    LOAN_SCOPED loan = lend(parent, S_IXUSR);
    return direct_open(parent, path_name(path), O_PATH | (flags & O_DIRECTORY), 0);
}

int nofollow_open(const char *path, int flags)
{
    const int fd = direct_open(AT_FDCWD, path, flags, 0);
    if (fd >= 0 || (errno != EACCES && errno != ENAMETOOLONG) || equals(path, "/"))
        return fd;
    if (flags & O_PATH)
        return handle_from_parent(path, flags);
    FD_SCOPED handle = handle_from_parent(path, flags);
    if (handle < 0)
        return -1;
    LOAN_SCOPED loan = lend(handle, S_IRUSR);
    return open(nofollow_fd_name(handle).text, flags | O_CLOEXEC);
}

void nofollow_release(struct nofollow *nofollow)
{
    if (nofollow->folder)
        fd_close(&nofollow->fd);
    nofollow->folder = NULL;
    arena_release(&nofollow->arena);
}

static bool means_absent(int cause)
{
    return cause == ENOENT || cause == ENOTDIR || cause == ELOOP || cause == ENAMETOOLONG;
}

static bool enter_parent(struct nofollow *nofollow, const char *path)
{
    const char *rest = nofollow->folder ? path_below(path, nofollow->folder) : NULL;
    if (rest != path_name(path)) {
        nofollow_release(nofollow);
        nofollow->folder = path_parent(&nofollow->arena, path);
        nofollow->fd = nofollow_open(nofollow->folder, O_PATH | O_DIRECTORY);
        nofollow->cause = errno;
    }
    errno = nofollow->cause;
    return nofollow->fd >= 0;
}

int nofollow_open_in(struct nofollow *nofollow, const char *path, int flags)
{
    const int fd = enter_parent(nofollow, path) ? direct_open(nofollow->fd, path_name(path), flags, 0) : -1;
    return fd < 0 && errno == EACCES ? nofollow_open(path, flags) : fd;
}

static bool read_within(struct arena *arena, int folder, const char *path, struct state *state)
{
    const char *name = path_name(path);
    if (state_read_at(arena, folder, name, path, state))
        return true;
    if (errno != EACCES)
        return false;
    LOAN_SCOPED loan = lend(folder, S_IXUSR);
    return state_read(arena, folder, name, state);
}

bool nofollow_state(struct nofollow *nofollow, struct arena *arena, const char *path, struct state *state,
                    struct error *error)
{
    *state = (struct state){0};
    return (enter_parent(nofollow, path) && read_within(arena, nofollow->fd, path, state)) ||
           means_absent(errno) || fail_errno(error, "cannot look at %s", path);
}

bool nofollow_state_of(struct arena *arena, const char *path, struct state *state, struct error *error)
{
    NOFOLLOW_SCOPED(nofollow);
    return state_read(arena, AT_FDCWD, path, state) || nofollow_state(&nofollow, arena, path, state, error);
}

bool nofollow_walk(const char *folder, bool strict, nofollow_visitor *visit, void *context,
                   struct error *error)
{
    ARENA_SCOPED(arena);
    NOFOLLOW_SCOPED(nofollow);
    struct strings names = {0};
    if (!folder_list_fd(&arena, nofollow_open(folder, O_RDONLY | O_DIRECTORY), &names) &&
        !means_absent(errno))
        return (!strict && errno == EACCES) || fail_errno(error, "cannot list %s", folder);
    VEC_EACH (name, &names) {
        ARENA_SCOPED(scratch);
        const char *path = path_join(&scratch, folder, *name);
        struct state state;
        if (!nofollow_state(&nofollow, &scratch, path, &state, error))
            return !strict && errno == EACCES;
        if (!visit(context, path, &state, error))
            return false;
        if (!S_ISDIR(state.mode))
            continue;
        nofollow_release(&nofollow); /* Or a deep tree would use up the descriptors. */
        if (!nofollow_walk(path, strict, visit, context, error))
            return false;
    }
    return true;
}
