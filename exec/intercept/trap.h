/* exec/intercept/trap.h: what a trapped call would change, whether it may, and what to record first. */
#ifndef SAFESH_EXEC_INTERCEPT_TRAP_H
#define SAFESH_EXEC_INTERCEPT_TRAP_H

#include "exec/execution.h"
#include "exec/intercept/lookup.h"
#include "git/protection.h"

#include <linux/seccomp.h>

/* One system call that waits for its answer. */
struct trap {
    struct arena *scratch; /* Released after the call. */
    const struct execution *execution;
    struct lookup *lookup;
    struct git_protection *git_protection;
    int listener_fd;
    const struct seccomp_notif *notice;
    struct error *error; /* Stays empty if errno says enough, as when the kernel would fail the call too. */
};

/* False if the call must not go on, and errno is then its answer. */
MUST_CHECK bool trap_handle(const struct trap *trap);

#endif
