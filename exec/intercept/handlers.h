/* exec/intercept/handlers.h: judges one trapped call, and records what it is about to change. */
#ifndef SAFESH_EXEC_INTERCEPT_HANDLERS_H
#define SAFESH_EXEC_INTERCEPT_HANDLERS_H

#include "exec/execution.h"
#include "exec/intercept/lookup.h"

#include <linux/seccomp.h>

struct call_handler {
    struct arena *scratch; /* Released after the call. */
    const struct execution *execution;
    struct lookup *lookup;
    int listener;
    const struct seccomp_notif *notice;
    struct error *error; /* Stays empty if errno says enough, as when the kernel would fail the call too. */
};

/* False if the call must not go on, and errno is then its answer. */
MUST_CHECK bool handle_call(const struct call_handler *handler);

#endif
