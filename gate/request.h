/* gate/request.h: all that an agent can say. Nothing in it widens anything. */
#ifndef SAFESH_GATE_REQUEST_H
#define SAFESH_GATE_REQUEST_H

#include "base/vec.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero and NULL mean "not given". */
struct request {
    const char *command;
    size_t command_length;
    const char *cwd;   /* Absolute, or from the gate's own. */
    const char *input; /* The `stdin` field. */
    size_t input_length;
    uint64_t head, tail; /* Lines of standard output to keep. */
    uint64_t timeout;    /* Seconds. */
    bool background;
    const char *description; /* The agent's own words, for the log. */
};

/* Steps are the requests that a refusal offers in place of a line. */
enum { STEPS_MAX = 64 };
/* Where steps keep what a pipe would have carried. */
#define PIPE_FILE_PATTERN "/tmp/p[0-9a-f]*-[0-9]*"

/* Success and failure are those of the last step that ran. A piped step runs if the one before it ran. */
enum when { WHEN_ALWAYS, WHEN_SUCCESS, WHEN_FAILURE, WHEN_PIPED };

struct step {
    struct request request;
    enum when when;
};

struct steps {
    VEC_FIELDS(struct step);
};

#endif
