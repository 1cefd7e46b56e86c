/* undo/journal/recount.h: counts the account of undo/journal/usage.h afresh, from the entries. */
#ifndef SAFESH_UNDO_JOURNAL_RECOUNT_H
#define SAFESH_UNDO_JOURNAL_RECOUNT_H

#include "undo/journal/journal.h"

/* `*entries` is how many there are. If requests keep ending meanwhile, the account stands as it is. */
MUST_CHECK bool recount_usage(const struct journal *journal, uint64_t *entries, struct error *error);

#endif
