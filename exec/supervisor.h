/* exec/supervisor.h: watches a started sandbox from outside: its output, its limits and the user's signals.
 */
#ifndef SAFESH_EXEC_SUPERVISOR_H
#define SAFESH_EXEC_SUPERVISOR_H

#include "exec/execution.h"
#include "exec/git/broker.h"
#include "exec/netns/client.h"
#include "exec/streams.h"

#include <sys/types.h>

/* The supervisor's ends. It closes each that it is done with, and leaves -1. */
struct sandbox {
    pid_t bwrap;
    const struct loopback *loopback;
    int control;
    int out, err; /* `err` is -1 when both streams share a pipe. */
    int signals;  /* A signalfd. */
    struct stdin_pipe stdin_pipe;
    struct broker *broker; /* Or NULL. */
};

/* Returns once every process of the command is gone. False if the command was never started, and
 * `error` is then empty if only bwrap or the launcher can say why. */
MUST_CHECK bool supervise(struct arena *arena, const struct execution *execution, struct sandbox *sandbox,
                          struct outcome *outcome, struct error *error);

#endif
