/* run/builtins/diff.h: how one recorded file changed, as a unified diff. */
#ifndef SAFESH_RUN_BUILTINS_DIFF_H
#define SAFESH_RUN_BUILTINS_DIFF_H

#include "run/builtins/listing.h"

/* Sets the row's `diff`, and its `why` if there is none or it is not the whole truth. */
void diff_describe(const struct reply *reply, const struct entry *entry, const struct change *change,
                   struct row *row);

/* The hunks of a unified diff, with secrets masked, or "" if the contents are the same. A symlink's are its
 * target. Gives NULL, or why they cannot be compared. */
const char *diff_hunks(struct arena *arena, const struct reply *reply, const char *path,
                       const struct saved_version *old, const struct saved_version *new, const char **hunks);
/* Tabs and newlines stay, and whatever else a terminal would act on becomes an escape. */
const char *diff_visible(struct arena *arena, const char *text);

#endif
