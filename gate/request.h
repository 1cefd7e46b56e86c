/* gate/request.h: all that an agent can say. Nothing in it widens anything. */
#ifndef SAFESH_GATE_REQUEST_H
#define SAFESH_GATE_REQUEST_H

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
};

#endif
