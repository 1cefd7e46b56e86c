/* store/state.h: the files of a workspace's state folder. */
#ifndef SAFESH_STATE_H
#define SAFESH_STATE_H

#include "base/arena.h"
#include "base/error.h"

/* Opens `path` for reading and writing, with any `more_flags`, and waits for its lock, which closing gives
 * up. Makes the file (0600) and its folders (0700) if they are missing. Negative on failure. */
MUST_CHECK int state_open_locked(const char *path, int more_flags, struct error *error);
/* The present, as stored files write it. */
const char *state_time(struct arena *arena);

#endif
