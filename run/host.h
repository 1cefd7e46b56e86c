/* run/host.h: the little that safesh itself runs and opens outside the sandbox. */
#ifndef SAFESH_HOST_H
#define SAFESH_HOST_H

#include "base/error.h"
#include "base/text.h"

/* Runs the system's program of that name, and adds what it prints. Gives its exit status, or -1 if it could
 * not start, was killed, or its answer was late or too long. */
MUST_CHECK int host_ask(const char *const *argv, const char *const *environment, struct text *output);

/* Opens a regular file that commands can also reach, so never through a symlink. Negative on failure. */
MUST_CHECK int host_open_file(const char *path, int flags);

/* For measuring how long something takes. */
uint64_t host_milliseconds(void);

#endif
