/* undo/journal/prune.h: removes what a finished entry does not need. */
#ifndef SAFESH_UNDO_JOURNAL_PRUNE_H
#define SAFESH_UNDO_JOURNAL_PRUNE_H

#include "undo/journal/running.h"

/* Removes the blobs that no change refers to. It goes by the changes on disk, so it can be run again. */
MUST_CHECK bool sweep_blobs(const struct draft *draft, struct error *error);
/* Removes the folder of an entry that has no summary. */
MUST_CHECK bool sweep_entry(const struct draft *draft, struct error *error);

#endif
