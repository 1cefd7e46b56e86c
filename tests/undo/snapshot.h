/* tests/undo/snapshot.h: everything about a tree that an undo promises to bring back. It shares no code with
 * the journal, whose judge it is. */
#ifndef SAFESH_TESTS_UNDO_SNAPSHOT_H
#define SAFESH_TESTS_UNDO_SNAPSHOT_H

#include "base/text.h"
#include "base/vec.h"

struct snapshot_item {
    const char *path;
    const char *metadata; /* Type, mode, and mtime to the nanosecond. */
    struct text contents; /* Or a symlink's target. */
};

struct snapshot {
    const char *root;
    VEC(struct snapshot_item) items; /* Sorted by path. */
};

struct snapshot snapshot_take(struct arena *arena, const char *root);
/* A line for each of the first paths that differ now, or "". Git's objects may be new or have another mtime.
 */
const char *snapshot_difference(struct arena *arena, const struct snapshot *snapshot);

#endif
