#include "undo/journal/file_state.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

struct state state_of(const struct stat *status)
{
    return (struct state){.mode = status->st_mode,
                          .size = (uint64_t)status->st_size,
                          .links = status->st_nlink,
                          .mtime = status->st_mtim,
                          .ctime = status->st_ctim,
                          .device = status->st_dev,
                          .inode = status->st_ino};
}

bool state_read(struct arena *arena, int folder, const char *name, struct state *state)
{
    *state = (struct state){0};
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT || errno == ENOTDIR;
    if (!S_ISLNK(status.st_mode)) {
        *state = state_of(&status);
        return true;
    }
    char target[PATH_MAX];
    const ssize_t length = readlinkat(folder, name, target, sizeof target);
    if (length < 0) /* It may have been replaced or removed meanwhile. */
        return (errno == EINVAL || errno == ENOENT) && state_read(arena, folder, name, state);
    *state = state_of(&status);
    state->target = arena_copy(arena, target, (size_t)length);
    return true;
}

bool time_equal(struct timespec left, struct timespec right)
{
    return left.tv_sec == right.tv_sec && left.tv_nsec == right.tv_nsec;
}

bool state_equal(const struct state *left, const struct state *right)
{
    if (left->mode != right->mode)
        return false;
    if (left->mode == 0 || S_ISDIR(left->mode))
        return true;
    if (S_ISLNK(left->mode) && !equals(left->target, right->target))
        return false;
    return left->size == right->size && time_equal(left->mtime, right->mtime);
}

bool state_is_linkable(const struct state *state)
{
    return state->mode && !S_ISDIR(state->mode);
}

bool state_same_inode(const struct state *left, const struct state *right)
{
    return left->mode && right->mode && left->device == right->device && left->inode == right->inode;
}

struct key key_of_inode(const struct state *state)
{
    return (struct key){state->device, state->inode};
}
