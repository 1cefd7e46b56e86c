/* store/state.h: the files of a workspace's state folder. */
#ifndef SAFESH_STATE_H
#define SAFESH_STATE_H

#include "base/error.h"

/* Opens `path` for appending and reading, and waits for its lock, which closing gives up. Makes the file
 * (0600) and its folders (0700) if they are missing. Negative on failure. */
MUST_CHECK int state_open_locked(const char *path, struct error *error);

#endif
