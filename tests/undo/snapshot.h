/* tests/undo/snapshot.h: everything about a tree that an undo promises to bring back. It shares no code with
 * the journal, whose judge it is. */
#ifndef SAFESH_TESTS_UNDO_SNAPSHOT_H
#define SAFESH_TESTS_UNDO_SNAPSHOT_H

#include "base/text.h"
#include "base/vec.h"

#include <sys/stat.h>

struct snapshot_item {
    const char *path;
    mode_t mode;
    struct timespec mtime;
    struct text contents; /* A symlink's target, or a git folder's refs. */
};

struct snapshot {
    const char *root;
    struct timespec taken;
    VEC(struct snapshot_item) items; /* Sorted by path. */
};

struct snapshot snapshot_take(struct arena *arena, const char *root);
/* A line for each of the first paths that differ now, or "". Git's objects may be new or have another mtime.
 */
const char *snapshot_difference(struct arena *arena, const struct snapshot *snapshot);
/* The same, but a file's mtime may also be later than the snapshot, as an undo sets it. */
const char *snapshot_difference_after_undo(struct arena *arena, const struct snapshot *snapshot);

#endif
