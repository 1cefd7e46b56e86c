/* git/reftable.h: the refs in one table of git's reftable format. */
#ifndef SAFESH_GIT_REFTABLE_H
#define SAFESH_GIT_REFTABLE_H

#include "base/error.h"
#include "base/text.h"

/* `value` is as in a loose ref: an object id in hex, or `ref: NAME`. NULL for a deletion. */
typedef void reftable_visitor(void *context, const char *name, const char *value);

/* False if the table is damaged or of an unknown version. The strings belong to `arena`. */
MUST_CHECK bool reftable_read(struct arena *arena, const struct text *table, reftable_visitor *visit,
                              void *context);

#endif
