/* base/subprocess.h: a program on the host that does not outlive this process. */
#ifndef SAFESH_BASE_SUBPROCESS_H
#define SAFESH_BASE_SUBPROCESS_H

#include "base/error.h"

#include <sys/types.h>

enum { SUBPROCESS_CANNOT_START = 127 };

struct subprocess_streams {
    int input, output, errors; /* A negative one is /dev/null. */
};

/* It has a session of its own and no other descriptor. It starts in `/`, so that no relative name leads to a
 * file that the agent wrote. Negative on failure. */
MUST_CHECK pid_t subprocess_start(const char *program, const char *const *argv,
                                  const char *const *environment, struct subprocess_streams streams);
/* Kills it and its process group, and reaps it. `how` is for waitpid. */
bool subprocess_end(pid_t child, int *how);

#endif
