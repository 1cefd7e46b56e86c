/* undo/journal/compare.h: compares the versions in a log with what is there now, and writes down those that
 * differ. */
#ifndef SAFESH_UNDO_JOURNAL_COMPARE_H
#define SAFESH_UNDO_JOURNAL_COMPARE_H

#include "undo/journal/running.h"

/* Adds to `changes`, and fills in `summary` but for its end. `*worth_keeping` is false if no more changed
 * than the mtimes of folders in which names came and went. */
MUST_CHECK bool compare_log(struct arena *arena, const struct open_entry *entry, struct records *changes,
                            struct entry_summary *summary, bool *worth_keeping, struct error *error);

#endif
