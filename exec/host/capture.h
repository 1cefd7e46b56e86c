/* exec/host/capture.h: asks a program on the host, outside the sandbox, and never waits long. */
#ifndef SAFESH_EXEC_HOST_CAPTURE_H
#define SAFESH_EXEC_HOST_CAPTURE_H

#include "base/error.h"
#include "base/text.h"
#include "base/vec.h"

/* Runs the system's program of that name in `/`, with no terminal, and adds what it prints. Gives its exit
 * status, or -1 if it could not start, was killed, or its answer was late or too long. */
MUST_CHECK int query_run(const char *const *argv, const char *const *environment, const char *input,
                         struct text *output);

#endif
