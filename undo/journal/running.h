/* undo/journal/running.h: the logs of unfinished entries, and how they are finished. Each is locked while its
 * recorder lives. */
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

/* In running.c. */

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

/* In recovery.c: what a log needs before someone other than its recorder finishes it. */

/* After a kill or a power cut. Cuts off a torn record, disowns copies that did not reach the disk, and gives
 * a record again to each deleted file that has only its labelled link left (blob.h). */
MUST_CHECK bool recovery_repair(const struct open_entry *entry, struct error *error);

struct suspension {
    uint64_t time_ns;
    uint32_t tag;
    uint64_t changed_ns; /* When its files last changed, other than by another request. 0 if they have not. */
};

/* For a suspended log. Takes up its tag in `peers`, whose mapping lasts as long as the arena. */
MUST_CHECK bool recovery_examine(struct arena *arena, const struct open_entry *entry, struct peers *peers,
                                 struct suspension *suspension, struct error *error);

/* In compare.c: compares the versions in a log with what is there now, and writes down those that differ. */

/* Adds to `changes`, and fills in `summary` but for its end. `*worth_keeping` is false if no more changed
 * than the mtimes of folders in which names came and went. */
MUST_CHECK bool compare_log(struct arena *arena, const struct open_entry *entry, struct records *changes,
                            struct entry_summary *summary, bool *worth_keeping, struct error *error);

/* In finish.c: turns a log into its entry's changes and summary. */

/* The caller holds the log's lock. Removes the log, and the whole entry if nothing changed.
 * If it fails or is killed, it can be run again. */
MUST_CHECK bool finish_entry(struct arena *arena, const struct open_entry *entry, bool interrupted,
                             struct entry_summary *summary, struct error *error);
/* Removes the entry and its log, whatever has changed. */
MUST_CHECK bool finish_empty(const struct open_entry *entry, struct error *error);

#endif
