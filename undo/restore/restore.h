/* undo/restore/restore.h: takes requests back.
 *
 * 1. history.c picks the requests to undo, and loads those that ran at the same time.
 * 2. plan.c makes an item for each path that they changed, with the version to go back to.
 * 3. check.c compares each item with the disk. A path that changed since is a conflict, and one conflict
 *    refuses the whole undo unless it is forced. contents.c finds the old bytes, and moves.c the files that
 *    only need renaming back.
 * 4. apply.c changes the files, with the mtimes that mtimes.c decides. refs.c then has git move its refs.
 *
 * An undo loses nothing, even when forced or killed: it is a request like any other, so the recorder saves
 * each path before it is replaced, and a file is written under a temporary name and renamed into place. It
 * runs on the host, outside the sandbox, so every path is opened through scratch.h, which follows no symlink
 * and stays below the roots that the journal covers.
 */
#ifndef SAFESH_UNDO_RESTORE_RESTORE_H
#define SAFESH_UNDO_RESTORE_RESTORE_H

#include "undo/journal/entry.h"

struct restore_result;

struct restore_options {
    const char *id; /* NULL for the newest request that changed something, is no undo and was not undone. */
    const char *server;   /* If set, a NULL `id` picks only among the requests of this MCP server. */
    bool since;           /* And every later one. */
    struct strings paths; /* Resolved. If any, only these and what lies below them. */
    bool force, dry_run;
    const char *own_id; /* Under which this undo is recorded. */
    /* Optional. Called with the steps, under the journal's lock, before any is taken. It may set `refused`.
     */
    void (*veto)(struct arena *arena, const struct view *view, const struct restore_options *options,
                 struct restore_result *result);
};

enum restore_action {
    RESTORE_CONFLICT,
    RESTORE_EXPIRED,
    RESTORE_SKIPPED,
    RESTORE_REMOVE,
    RESTORE_REVERT,
    RESTORE_BRING_BACK
};

struct restore_step {
    enum restore_action action;
    const char *path;
    const char *why; /* For a conflict. */
    bool disposable;
    bool is_ref;
};

struct ref_move {
    const char *name, *path; /* The path is where git would keep it as a loose ref. */
    const char *from, *to;   /* As in struct git_ref. */
    const char *conflict;
    bool stuck; /* Force does not overcome the conflict. */
};

struct restore_result {
    struct strings ids; /* The requests that it is about, newest first. */
    VEC(struct restore_step) steps;
    VEC(struct ref_move) refs; /* Those that move. One with a conflict is a step instead. */
    bool refused;              /* There are conflicts, and nothing was changed. */
};

/* False if there is nothing to undo or it cannot be done; `error` then says whether anything was changed. */
MUST_CHECK bool restore(struct arena *arena, const struct journal *journal,
                        const struct restore_options *options, struct restore_result *result,
                        struct error *error);

#endif
