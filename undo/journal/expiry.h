/* undo/journal/expiry.h: removes what the journal has kept for long enough. */
#ifndef SAFESH_UNDO_JOURNAL_EXPIRY_H
#define SAFESH_UNDO_JOURNAL_EXPIRY_H

#include "undo/journal/usage.h"

/* Waits for the journal's one lock, which an undo holds from its first read to its end. Meanwhile nothing
 * expires. Closing gives it up. Negative on failure. */
MUST_CHECK int expiry_lock(const struct journal *journal, struct error *error);
/* The same without waiting: negative if it is taken. */
MUST_CHECK int expiry_try_lock(const struct journal *journal);

/* Removes a request's saved disposable files, and its row unless it runs. */
void expiry_drop_disposable(const struct journal *journal, struct usage *usage, struct usage_row *row);

/* Some of what is due, at a bounded cost, if it is time to look. What fails is left for the next time. */
bool expiry_is_due(const struct usage *usage);
void expiry_step(const struct journal *journal);
/* All that is due, unless an undo runs, and then counts the account afresh. */
MUST_CHECK bool expiry_catch_up(const struct journal *journal, struct error *error);

struct expiry_report {
    uint64_t removed, freed_bytes; /* Requests that can no longer be undone, and all that was given up. */
    uint64_t remaining, remaining_bytes;
};

/* `safesh gc`: removes every request that ended over `seconds` ago (0 for undo.keep_days) and all saved
 * disposable files, and counts the rest afresh. Running requests stay. */
MUST_CHECK bool expiry_collect(const struct journal *journal, uint64_t seconds, struct expiry_report *report,
                               struct error *error);

#endif
