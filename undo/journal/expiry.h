/* undo/journal/expiry.h: removes what the journal has kept for long enough. */
#ifndef SAFESH_UNDO_JOURNAL_EXPIRY_H
#define SAFESH_UNDO_JOURNAL_EXPIRY_H

#include "undo/journal/usage.h"

/* Waits for the journal's one lock, which an undo holds from its first read to its end. Meanwhile nothing
 * expires. Closing gives it up. Negative on failure. */
MUST_CHECK int expiry_lock(const struct journal *journal, struct error *error);
/* The same without waiting: negative if it is taken. */
MUST_CHECK int expiry_try_lock(const struct journal *journal);

struct drop {
    uint64_t bytes;
    uint64_t extra;     /* The part of those for which no large one goes. */
    bool large_too;     /* Once no small one is left. */
    const char *spared; /* A request's id, or NULL. */
};

/* Removes rebuildable versions, oldest first, until the bytes are free. Not during an undo, which may be
 * reading them. True if it freed anything. The caller saves the account. */
bool expiry_drop(const struct journal *journal, struct usage *usage, struct drop drop);
/* From what size on a rebuildable version is large: it may have taken long to build, so it goes last. */
uint64_t expiry_large_bytes(const struct journal *journal);
/* For the report. */
void expiry_note_dropped(const struct journal *journal, struct usage *usage, uint64_t bytes);

/* These two believe the clock only as far as the newest request other than `own_id` confirms it, so that one
 * command under a wrong clock expires nothing. */

/* Some of what is due, at a bounded cost, if it is time to look. What fails is left for the next time. */
bool expiry_is_due(const struct usage *usage);
void expiry_step(const struct journal *journal, const char *own_id);
/* All that is due, unless an undo runs, and then counts the account afresh. */
MUST_CHECK bool expiry_catch_up(const struct journal *journal, const char *own_id, struct error *error);

struct expiry_report {
    uint64_t removed, freed_bytes; /* Requests that can no longer be undone, and all that was given up. */
    uint64_t remaining, remaining_bytes;
};

/* `safesh gc`: removes every request that ended over `seconds` ago (0 for undo.keep_days) and all rebuildable
 * versions, and counts the rest afresh. Running requests stay. */
MUST_CHECK bool expiry_collect(const struct journal *journal, uint64_t seconds, struct expiry_report *report,
                               struct error *error);

#endif
