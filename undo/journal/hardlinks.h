/* undo/journal/hardlinks.h: gives versions to the other names of a hard-linked file that was changed in
 * place. */
#ifndef SAFESH_UNDO_JOURNAL_HARDLINKS_H
#define SAFESH_UNDO_JOURNAL_HARDLINKS_H

#include "base/table.h"
#include "undo/journal/running.h"

/* Adds them to the log. `earliest` has the offset of each path's earliest version, and is kept so. */
MUST_CHECK bool hardlinks_record(const struct open_entry *entry, struct table *earliest, struct error *error);

#endif
