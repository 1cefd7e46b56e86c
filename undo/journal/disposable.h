/* undo/journal/disposable.h: tells which paths a build or an install can make again. */
#ifndef SAFESH_UNDO_JOURNAL_DISPOSABLE_H
#define SAFESH_UNDO_JOURNAL_DISPOSABLE_H

#include "base/table.h"
#include "undo/journal/journal.h"

/* Whether `path` is, or lies in, a folder of the workspace that has a disposable name and holds nothing that
 * git tracks. `known` remembers the folders that were asked about. */
bool disposable_path(const struct journal *journal, struct table *known, const char *path, bool is_folder);

/* Whether `path` is named as a compiler's output, and its source lies beside it. Such a file is saved like
 * any other, but its deletion is no news. */
bool disposable_is_compiled(const char *path);

#endif
