/* undo/restore/restore.h: takes requests back. It checks everything first, and records what it replaces. */
#ifndef SAFESH_UNDO_RESTORE_RESTORE_H
#define SAFESH_UNDO_RESTORE_RESTORE_H

#include "undo/journal/entry.h"

struct restore_result;

struct restore_order {
    const char *id; /* NULL for the newest request that changed something, is no undo and was not undone. */
    bool since;     /* And every later one. */
    struct strings paths; /* Resolved. If any, only these and what lies below them. */
    bool force, dry_run;
    const char *own_id; /* Under which this undo is recorded. */
    /* If set, it sees the steps under the same lock as they are taken, and may refuse them. */
    void (*veto)(const struct view *view, const struct restore_order *order, struct restore_result *result);
};

enum restore_action { RESTORE_CONFLICT, RESTORE_EXPIRED, RESTORE_REMOVE, RESTORE_REVERT, RESTORE_BRING_BACK };

struct restore_step {
    enum restore_action action;
    const char *path;
    const char *why; /* For a conflict. */
    bool disposable;
};

struct restore_result {
    struct strings ids; /* The requests that it is about, newest first. */
    VEC(struct restore_step) steps;
    bool refused; /* There are conflicts, and nothing was changed. */
};

/* False if there is nothing to undo or it cannot be done; `error` then says whether anything was changed. */
MUST_CHECK bool restore(struct arena *arena, const struct journal *journal, const struct restore_order *order,
                        struct restore_result *result, struct error *error);

#endif
