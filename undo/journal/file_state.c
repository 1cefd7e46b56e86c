#include "undo/journal/file_state.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/vec.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { SECTOR = 512, MIN_SPARSE = 64 << 10 };
/* So that a record stays within its limit. */
enum { MAX_ATTRIBUTES = 512 << 10 };

/* A small file's count of blocks may not be up to date, and a large one's may include what is allocated
 * ahead. */
static uint64_t space_of(const struct stat *status)
{
    const uint64_t size = roundup((uint64_t)status->st_size, DISK_BLOCK);
    return size < MIN_SPARSE ? size : MIN(size, (uint64_t)status->st_blocks * SECTOR);
}

uint64_t state_sole_space(const struct stat *status)
{
    return status->st_nlink == 1 ? space_of(status) : 0;
}

struct state state_of(const struct stat *status)
{
    return (struct state){.mode = status->st_mode,
                          .size = (uint64_t)status->st_size,
                          .links = status->st_nlink,
                          .mtime = status->st_mtim,
                          .ctime = status->st_ctim,
                          .device = status->st_dev,
                          .inode = status->st_ino,
                          .space = space_of(status),
                          .group = (uint64_t)status->st_gid + 1};
}

/* The names that a user may set. A filesystem without attributes has none. */
static bool list_names(struct arena *arena, ssize_t (*list)(const char *, char *, size_t), const char *path,
                       struct strings *names)
{
    ssize_t length = list(path, NULL, 0);
    char *bytes = length > 0 ? arena_alloc(arena, 1, XATTR_LIST_MAX + 1) : NULL;
    if (bytes)
        length = list(path, bytes, XATTR_LIST_MAX);
    for (ssize_t at = 0; bytes && at < length; at += (ssize_t)strlen(bytes + at) + 1)
        if (starts_with(bytes + at, "user.") || starts_with(bytes + at, "system.posix_acl_"))
            strings_add(arena, names, bytes + at);
    strings_sort(names);
    return length >= 0 || errno == ENOTSUP;
}

static void add_hex(struct text *out, const char *bytes, size_t length, char end)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < length; i++) {
        text_add_char(out, digits[(unsigned char)bytes[i] >> 4]);
        text_add_char(out, digits[bytes[i] & 0xf]);
    }
    text_add_char(out, end);
}

/* Gives what follows the digits and their end mark. */
static const char *read_hex(const char *at, struct text *out)
{
    const size_t digits = strspn(at, "0123456789abcdef");
    for (size_t i = 0; i + 1 < digits; i += 2)
        text_add_char(out, (char)strtoul((char[]){at[i], at[i + 1], '\0'}, NULL, 16));
    return at + digits + (at[digits] != '\0');
}

/* A last symlink is not followed. */
static bool attributes_read(struct arena *arena, const char *path, const char **attributes)
{
    ARENA_SCOPED(scratch);
    struct strings names = {0};
    struct text text = {.arena = &scratch};
    *attributes = NULL;
    if (!list_names(&scratch, llistxattr, path, &names))
        return false;
    char *value = names.count ? arena_alloc(&scratch, 1, XATTR_SIZE_MAX) : NULL;
    VEC_EACH (name, &names) {
        const ssize_t length = lgetxattr(path, *name, value, XATTR_SIZE_MAX);
        if (length < 0 && errno == ENODATA)
            continue;
        if (length < 0)
            return false;
        add_hex(&text, *name, strlen(*name), '=');
        add_hex(&text, value, (size_t)length, ' ');
    }
    if (text.length)
        *attributes = arena_string(arena, text_string(&text));
    errno = E2BIG;
    return text.length <= MAX_ATTRIBUTES;
}

/* Gives the file these and no others. A last symlink is followed, so `path` can be /proc/self/fd/N. */
static bool attributes_write(const char *path, const char *attributes)
{
    ARENA_SCOPED(arena);
    struct strings present = {0}, written = {0};
    if (!list_names(&arena, listxattr, path, &present))
        return false;
    /* Backwards, so that user.* is set before an ACL can take away the permission to do so. */
    const struct strings pairs = strings_split(&arena, attributes ? attributes : "", " ");
    for (size_t left = pairs.count; left > 0; left--) {
        struct text name = {.arena = &arena}, value = {.arena = &arena};
        read_hex(read_hex(pairs.items[left - 1], &name), &value);
        if (setxattr(path, text_string(&name), text_string(&value), value.length, 0) != 0)
            return false;
        strings_add(&arena, &written, text_string(&name));
    }
    VEC_EACH (name, &present)
        if (!strings_contain(&written, *name) && removexattr(path, *name) != 0 && errno != ENODATA)
            return false;
    return true;
}

/* No call reads attributes relative to a folder. Those of a file that its owner may not read stay unknown. */
static bool read_attributes(struct arena *arena, int folder, const char *name, const char *path,
                            struct state *state)
{
    if (path && attributes_read(arena, path, &state->attributes))
        return true;
    if (folder != AT_FDCWD &&
        attributes_read(arena, arena_printf(arena, "/proc/self/fd/%d/%s", folder, name), &state->attributes))
        return true;
    state->group = 0;
    return errno == EACCES || errno == ENOENT || errno == ENOTDIR;
}

bool state_read_at(struct arena *arena, int folder, const char *name, const char *path, struct state *state)
{
    *state = (struct state){0};
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT || errno == ENOTDIR;
    if (!S_ISLNK(status.st_mode)) {
        *state = state_of(&status);
        return read_attributes(arena, folder, name, path, state);
    }
    char target[PATH_MAX];
    const ssize_t length = readlinkat(folder, name, target, sizeof target);
    if (length < 0) /* It may have been replaced or removed meanwhile. */
        return (errno == EINVAL || errno == ENOENT) && state_read_at(arena, folder, name, path, state);
    *state = state_of(&status);
    state->target = arena_copy(arena, target, (size_t)length);
    return true;
}

bool state_read(struct arena *arena, int folder, const char *name, struct state *state)
{
    return state_read_at(arena, folder, name, folder == AT_FDCWD ? name : NULL, state);
}

/* The mode comes last, since both chown and an ACL change it. An O_PATH fd takes the slower way through
 * /proc. */
bool state_write(int fd, const struct state *state)
{
    const mode_t mode = state->mode & ALLPERMS;
    const struct fd_name name = nofollow_fd_name(fd);
    struct stat now;
    if (fstat(fd, &now) != 0 || (state->group && state->group - 1 != now.st_gid &&
                                 fchownat(fd, "", (uid_t)-1, (gid_t)(state->group - 1), AT_EMPTY_PATH) != 0 &&
                                 errno != EPERM && errno != EINVAL))
        return false;
    if (S_ISLNK(now.st_mode))
        return true;
    const bool has_attributes = !state->group || attributes_write(name.text, state->attributes) ||
                                (errno == EACCES && chmod(name.text, mode | S_IWUSR) == 0 &&
                                 attributes_write(name.text, state->attributes));
    return has_attributes && (fchmod(fd, mode) == 0 || (errno == EBADF && chmod(name.text, mode) == 0));
}

uint64_t state_birth_ns(const char *path)
{
    struct statx status;
    if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status) != 0 ||
        !(status.stx_mask & STATX_BTIME))
        return 0;
    return (uint64_t)status.stx_btime.tv_sec * NS_PER_SECOND + status.stx_btime.tv_nsec;
}

struct state state_copy(struct arena *arena, const struct state *state)
{
    struct state copy = *state;
    copy.target = state->target ? arena_string(arena, state->target) : NULL;
    copy.attributes = state->attributes ? arena_string(arena, state->attributes) : NULL;
    return copy;
}

bool time_equal(struct timespec left, struct timespec right)
{
    return left.tv_sec == right.tv_sec && left.tv_nsec == right.tv_nsec;
}

static bool same_group_and_attributes(const struct state *left, const struct state *right)
{
    return !left->group || !right->group ||
           (left->group == right->group &&
            equals(left->attributes ? left->attributes : "", right->attributes ? right->attributes : ""));
}

bool state_equal(const struct state *left, const struct state *right)
{
    if (left->mode != right->mode || !same_group_and_attributes(left, right))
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
