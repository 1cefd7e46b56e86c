/* undo/journal/finish.h: turns the log of an entry into its changes and summary. It needs nothing but the
 * log. */
#ifndef SAFESH_UNDO_JOURNAL_FINISH_H
#define SAFESH_UNDO_JOURNAL_FINISH_H

#include "undo/journal/running.h"

/* The caller holds the log's lock. Removes the log, and the whole entry if nothing changed.
 * If it fails or is killed, it can be run again. */
MUST_CHECK bool finish_entry(struct arena *arena, const struct open_entry *entry, bool interrupted,
                             struct entry_summary *summary, struct error *error);
/* Removes the entry and its log, whatever has changed. */
MUST_CHECK bool finish_empty(const struct open_entry *entry, struct error *error);

#endif
