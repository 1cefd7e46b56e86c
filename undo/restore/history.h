/* undo/restore/history.h: which requests an undo takes back, and which others bear on it. */
#ifndef SAFESH_UNDO_RESTORE_HISTORY_H
#define SAFESH_UNDO_RESTORE_HISTORY_H

#include "undo/restore/restore.h"

struct past {
    struct entry entry; /* Has its changes only after history_load. */
    bool loaded, chosen, undone;
};

struct history {
    struct arena *arena;
    const struct journal *journal;
    /* Oldest first: older requests that were at work beside `first` or after it, `first`, and all newer. */
    VEC(struct past) requests;
    const struct past *first; /* The oldest that is chosen. */
};

/* Loads the chosen requests and those that overlapped them. */
MUST_CHECK bool history_read(struct history *history, const struct restore_options *options,
                             struct error *error);
MUST_CHECK bool history_load(const struct history *history, struct past *past, struct error *error);

/* NULL if the request did not touch the path, or is not loaded. */
const struct change *past_change(const struct past *past, const char *path);
/* Whether it is an undo that was killed, failed, or took only some paths. */
bool past_is_partial_undo(const struct past *past);

#endif
