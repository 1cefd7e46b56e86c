/* exec/intercept/listener.h: serves the seccomp listener, at which each change to a file waits for an answer.
 * It has a thread of its own, so that saving a large file holds up no limit, and a call costs no poll. */
#ifndef SAFESH_EXEC_INTERCEPT_LISTENER_H
#define SAFESH_EXEC_INTERCEPT_LISTENER_H

#include "exec/execution.h"
#include "exec/intercept/lookup.h"
#include "exec/intercept/rename_order.h"

#include <pthread.h>
#include <stdatomic.h>

struct listener_thread {
    const struct execution *execution;
    struct lookup lookup;
    struct rename_order rename_order;
    bool serving;
    int listener;
    pthread_t thread;
    atomic_bool stopping, out_of_memory;
    const char *refusal; /* The first that needs words. */
};

/* `traps` must be zeroed. Takes `listener` over; and `arena` and the recorder too, until listener_stop. False
 * leaves errno. */
MUST_CHECK bool listener_start(struct listener_thread *listener_thread, struct arena *arena,
                               const struct execution *execution, int listener);
/* Every call that is trapped from now on fails. Does nothing if they were never started. */
void listener_stop(struct listener_thread *listener_thread);

#endif
