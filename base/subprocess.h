/* base/subprocess.h: a program on the host that does not outlive this process. */
#ifndef SAFESH_BASE_SUBPROCESS_H
#define SAFESH_BASE_SUBPROCESS_H

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

enum { SUBPROCESS_CANNOT_START = 127, SUBPROCESS_SECONDS = 10, SUBPROCESS_MAX_BYTES = 4 << 20 };

struct subprocess_streams {
    int input, output, errors; /* A negative one is /dev/null. */
};

/* It has a session of its own and no other descriptor. It starts in `/`, so that no relative name leads to a
 * file that the agent wrote. Negative on failure. */
MUST_CHECK pid_t subprocess_start(const char *program, const char *const *argv,
                                  const char *const *environment, struct subprocess_streams streams);
/* Kills it and its process group, and reaps it. `how` is for waitpid. */
bool subprocess_end(pid_t child, int *how);

/* An argument list. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct subprocess {
    const char *program; /* An absolute path. NULL, for one that was not found, fails. */
    const char *const *argv;
    const char *const *environment; /* NULL is an empty one. */
    const char *input;              /* Its stdin, or NULL. */
    uint64_t seconds;               /* 0 is SUBPROCESS_SECONDS. */
    size_t max_bytes;               /* Of stdout. 0 is SUBPROCESS_MAX_BYTES. */
    const int *errors;              /* The fd for its stderr. NULL drops that, since it may show a secret. */
};

/* Runs it to its end and adds its stdout to `output`.
 * Returns the exit status. Returns -1 if it cannot start, is killed by a signal, or passes a limit; errno is
 * then ETIMEDOUT or EFBIG for the limits. */
MUST_CHECK int subprocess_run(const struct subprocess *subprocess, struct text *output);

#endif
