/* undo/journal/file_state.h: what is at a path, apart from a file's contents. */
#ifndef SAFESH_UNDO_JOURNAL_FILE_STATE_H
#define SAFESH_UNDO_JOURNAL_FILE_STATE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/table.h"

#include <stdint.h>
#include <sys/stat.h>

struct state {
    mode_t mode; /* Type and permissions. 0 if nothing is there. */
    uint64_t size, links;
    struct timespec mtime, ctime;
    dev_t device;
    ino_t inode;
    const char *target; /* A symlink's. */
};

/* Leaves `target` unset. */
struct state state_of(const struct stat *status);
/* Does not follow a last symlink. A missing path, or one below a file, is a state too. False leaves errno. */
MUST_CHECK bool state_read(struct arena *arena, int folder, const char *name, struct state *state);

/* By type, mode, target and, but for a folder, size and mtime. Not by inode, which an undo does not bring
 * back. */
bool state_equal(const struct state *left, const struct state *right);
/* Whether it is of a kind that can have several names. */
bool state_is_linkable(const struct state *state);
bool state_same_inode(const struct state *left, const struct state *right);
struct key key_of_inode(const struct state *state);
bool time_equal(struct timespec left, struct timespec right);

#endif
