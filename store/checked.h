/* store/checked.h: digests of the lock files and manifests that need no further check for malware. It is a
 * cache: without it, the next install is checked again. */
#ifndef SAFESH_STORE_CHECKED_H
#define SAFESH_STORE_CHECKED_H

#include "base/error.h"
#include "base/vec.h"

#include <time.h>

/* Sorted. `state` is the workspace's state folder. */
struct strings checked_load(struct arena *arena, const char *state);
/* `until` is 0 for digests that do not expire. */
MUST_CHECK bool checked_add(const char *state, const struct strings *digests, time_t until,
                            struct error *error);

#endif
