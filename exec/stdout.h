/* exec/stdout.h: carries the command's output to the sinks. It has a thread of its own, so that a reader who
 * stalls holds up neither the journal, nor the limits, nor signals. */
#ifndef SAFESH_EXEC_STDOUT_H
#define SAFESH_EXEC_STDOUT_H

#include "exec/execution.h"

#include <pthread.h>

struct output_copier {
    int *out, *err; /* The pipes. Each is closed, leaving -1, when it ends or its reader does. */
    const struct execution *execution;
    uint64_t bytes_left;
    pthread_t thread;
    /* The ends of one socket. `news` gets a byte when the output limit is passed, and ends with the thread.
     */
    int news, thread_end;
};

/* Start with the first three fields set. False leaves errno. */
MUST_CHECK bool output_copier_start(struct output_copier *copier);
/* The thread then ends once it has passed on what is in the pipes. */
void output_copier_drain(const struct output_copier *copier);
/* Waits for that, or with `at_once` drops what is left. */
void output_copier_finish(struct output_copier *copier, bool at_once);

#endif
