/* undo/journal/file_state.h: what is at a path, apart from a file's contents. */
#ifndef SAFESH_UNDO_JOURNAL_FILE_STATE_H
#define SAFESH_UNDO_JOURNAL_FILE_STATE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/table.h"

#include <stdint.h>
#include <sys/stat.h>

#define DISK_BLOCK UINT64_C(4096)

struct state {
    mode_t mode; /* Type and permissions. 0 if nothing is there. */
    uint64_t size, links;
    struct timespec mtime, ctime;
    dev_t device;
    ino_t inode;
    uint64_t space; /* What it takes on disk, in whole blocks and without holes. Not stored. */
    uint64_t group; /* The group's id plus 1. With 0, the group and the attributes are not known. */
    /* Extended attributes and ACLs: `NAME=VALUE ` for each, in hex and sorted, or NULL. Not those that only
     * the system sets, such as an SELinux label. */
    const char *attributes;
    const char *target; /* A symlink's. */
};

/* Leaves `target` and `attributes` unset. */
struct state state_of(const struct stat *status);
/* Does not follow a last symlink. A missing path, or one below a file, is a state too. False leaves errno. */
MUST_CHECK bool state_read(struct arena *arena, int folder, const char *name, struct state *state);
/* The same, but quicker where the whole `path` is known. */
MUST_CHECK bool state_read_at(struct arena *arena, int folder, const char *name, const char *path,
                              struct state *state);
/* Gives a file the state's group, attributes and mode. `fd` may have O_PATH. A group that the user is not in
 * is passed over. False leaves errno. */
MUST_CHECK bool state_write(int fd, const struct state *state);
/* When the file was made, or 0 if its filesystem does not tell. */
uint64_t state_birth_ns(const char *path);
/* With strings of its own. */
struct state state_copy(struct arena *arena, const struct state *state);
/* The space that removing this name would free. */
uint64_t state_sole_space(const struct stat *status);

/* By type, mode, group, attributes, target and, but for a folder, size and mtime. Not by inode, which an undo
 * does not bring back. */
bool state_equal(const struct state *left, const struct state *right);
/* Whether it is of a kind that can have several names. */
bool state_is_linkable(const struct state *state);
bool state_same_inode(const struct state *left, const struct state *right);
struct key key_of_inode(const struct state *state);
bool time_equal(struct timespec left, struct timespec right);

#endif
