/* undo/journal/attributes.h: a file's extended attributes and ACLs, as one line of text. Those that only the
 * system sets, such as an SELinux label, are left out. On failure errno holds the cause. */
#ifndef SAFESH_UNDO_JOURNAL_ATTRIBUTES_H
#define SAFESH_UNDO_JOURNAL_ATTRIBUTES_H

#include "base/arena.h"
#include "base/error.h"

/* `NAME=VALUE ` for each, in hex and sorted. NULL if there are none. A last symlink is not followed. */
MUST_CHECK bool attributes_read(struct arena *arena, const char *path, const char **attributes);
/* Gives the file these and no others. A last symlink is followed, so `path` can be /proc/self/fd/N. */
MUST_CHECK bool attributes_write(const char *path, const char *attributes);

#endif
