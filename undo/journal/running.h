/* undo/journal/running.h: the logs of unfinished entries. Each is locked while its recorder lives. */
#ifndef SAFESH_UNDO_JOURNAL_RUNNING_H
#define SAFESH_UNDO_JOURNAL_RUNNING_H

#include "undo/journal/peers.h"
#include "undo/journal/rebuildable.h"
#include "undo/journal/records.h"
#include "undo/journal/sync.h"

/* An unfinished entry, open. */
struct open_entry {
    const struct journal *journal;
    const char *id, *path;
    int folder; /* `path`, the entry's. */
    struct records *log;
    struct peers *peers; /* NULL once its recorder has died. */
    /* For finishing. */
    struct rebuildable *rebuildable;
    struct sync_batch *unsynced;
};

/* Finishes the entries that killed recorders left, and makes a new one. All lasts as long as the arena. */
MUST_CHECK bool running_begin(struct arena *arena, const struct journal *journal, const char *id,
                              struct open_entry *entry, struct error *error);
/* Gives the log of a request that still runs. Otherwise `*log` is NULL, and any entry of it is finished, or
 * suspended. */
MUST_CHECK bool running_look(struct arena *arena, const struct journal *journal, const char *id,
                             struct records **log, struct error *error);

/* Gives up the log's lock, and marks it so that it is not taken for a killed request's. */
MUST_CHECK bool running_suspend(struct open_entry *entry, struct error *error);
/* Takes the lock again. Fails with errno ENOENT if no such entry is suspended. */
MUST_CHECK bool running_resume(struct arena *arena, const struct journal *journal, const char *id,
                               struct open_entry *entry, struct peers *peers, struct error *error);

#endif
