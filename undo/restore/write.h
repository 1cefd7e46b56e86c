/* undo/restore/write.h: puts one item's wanted state on disk. On failure errno holds the cause. */
#ifndef SAFESH_UNDO_RESTORE_WRITE_H
#define SAFESH_UNDO_RESTORE_WRITE_H

#include "undo/restore/plan.h"

/* Anything but a folder, whole, under a name that is free. */
MUST_CHECK bool write_new(const struct restore_plan *plan, const struct item *item, int folder,
                          const char *name);
/* The contents alone, into the file that is there. */
MUST_CHECK bool write_in_place(const struct restore_plan *plan, const struct item *item);
MUST_CHECK bool write_mode_and_time(const struct restore_plan *plan, const struct item *item);
MUST_CHECK bool write_time(int folder, const char *name, const struct state *wanted);

#endif
