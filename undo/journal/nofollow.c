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

struct fd_name reach_fd_name(int fd)
{
    struct fd_name name;
    snprintf(name.text, sizeof name.text, "/proc/self/fd/%d", fd);
    return name;
}

static struct loan lend(int fd, mode_t permission)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || (status.st_mode & permission) ||
        chmod(reach_fd_name(fd).text, (status.st_mode & ALLPERMS) | permission) != 0)
        return (struct loan){.fd = -1};
    return (struct loan){fd, status.st_mode & ALLPERMS};
}

static void take_back(const struct loan *loan)
{
    const int cause = errno;
    if (loan->fd >= 0)
        chmod(reach_fd_name(loan->fd).text, loan->mode);
    errno = cause;
}

static int handle_from_parent(const char *path, int flags)
{
    ARENA_SCOPED(arena);
    FD_SCOPED parent = reach_open(path_parent(&arena, path), O_PATH | O_DIRECTORY);
    if (parent < 0)
        return -1;
    LOAN_SCOPED loan = lend(parent, S_IXUSR);
    return direct_open(parent, path_name(path), O_PATH | (flags & O_DIRECTORY), 0);
}

int reach_open(const char *path, int flags)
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
    return open(reach_fd_name(handle).text, flags | O_CLOEXEC);
}

void reach_release(struct reach *reach)
{
    if (reach->folder)
        fd_close(&reach->fd);
    reach->folder = NULL;
    arena_release(&reach->arena);
}

static bool means_absent(int cause)
{
    return cause == ENOENT || cause == ENOTDIR || cause == ELOOP || cause == ENAMETOOLONG;
}

static bool enter_parent(struct reach *reach, const char *path)
{
    const char *rest = reach->folder ? path_below(path, reach->folder) : NULL;
    if (rest != path_name(path)) {
        reach_release(reach);
        reach->folder = path_parent(&reach->arena, path);
        reach->fd = reach_open(reach->folder, O_PATH | O_DIRECTORY);
        reach->cause = errno;
    }
    errno = reach->cause;
    return reach->fd >= 0;
}

static bool read_within(struct arena *arena, int folder, const char *name, struct state *state)
{
    if (state_read(arena, folder, name, state))
        return true;
    if (errno != EACCES)
        return false;
    LOAN_SCOPED loan = lend(folder, S_IXUSR);
    return state_read(arena, folder, name, state);
}

bool reach_state(struct reach *reach, struct arena *arena, const char *path, struct state *state,
                 struct error *error)
{
    *state = (struct state){0};
    return (enter_parent(reach, path) && read_within(arena, reach->fd, path_name(path), state)) ||
           means_absent(errno) || fail_errno(error, "cannot look at %s", path);
}

bool reach_walk(const char *folder, bool strict, reach_visitor *visit, void *context, struct error *error)
{
    ARENA_SCOPED(arena);
    REACH_SCOPED(reach);
    struct strings names = {0};
    if (!folder_list_fd(&arena, reach_open(folder, O_RDONLY | O_DIRECTORY), &names) && !means_absent(errno))
        return (!strict && errno == EACCES) || fail_errno(error, "cannot list %s", folder);
    VEC_EACH (name, &names) {
        ARENA_SCOPED(scratch);
        const char *path = path_join(&scratch, folder, *name);
        struct state state;
        if (!reach_state(&reach, &scratch, path, &state, error))
            return !strict && errno == EACCES;
        if (!visit(context, path, &state, error))
            return false;
        if (!S_ISDIR(state.mode))
            continue;
        reach_release(&reach); /* Or a deep tree would use up the descriptors. */
        if (!reach_walk(path, strict, visit, context, error))
            return false;
    }
    return true;
}
