/* run/builtins/period.h: what `--since` covers, and the net change of each file in that time. */
#ifndef SAFESH_RUN_BUILTINS_PERIOD_H
#define SAFESH_RUN_BUILTINS_PERIOD_H

#include "undo/journal/entry.h"

/* `since` is an id, an age, or NULL for all. `*first` is the first request of the period, and NULL if none
 * has come in it. */
MUST_CHECK bool period_first_id(struct arena *arena, const char *state, const char *since, const char **first,
                                struct error *error);

/* A file or symlink that differs from what it was before the period's first request touched it. */
struct net_change {
    const char *path;
    /* Both suit version_read, unless they are CONTENTS_LOST. A mode of 0 is no file. */
    struct saved_version before, now;
    const char *id;   /* The last request that changed it. */
    uint64_t time_ns; /* When that did. */
};

struct net_changes {
    VEC_FIELDS(struct net_change); /* Sorted by path. */
    uint64_t rebuildable;          /* These are only counted. */
    uint64_t unreadable;           /* Entries of the journal. */
};

/* From request `first` on, which may be NULL for none. If there are `paths`, only at or below those. git's
 * own files are left out. Reads each entry once. */
MUST_CHECK bool period_changes(struct arena *arena, const struct journal *journal, const char *first,
                               const struct strings *paths, struct net_changes *changes, struct error *error);

#endif
