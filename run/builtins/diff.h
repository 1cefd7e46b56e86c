/* run/builtins/diff.h: how one recorded file changed, as a unified diff. */
#ifndef SAFESH_RUN_BUILTINS_DIFF_H
#define SAFESH_RUN_BUILTINS_DIFF_H

#include "run/builtins/listing.h"

/* Sets the row's `diff`, and its `why` if there is none or it is not the whole truth. */
void diff_describe(const struct reply *reply, const struct entry *entry, const struct change *change,
                   struct row *row);

#endif
