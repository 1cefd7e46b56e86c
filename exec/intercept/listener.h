/* exec/intercept/listener.h: records each change to a file before the kernel makes it.
 *
 * The sandbox's seccomp filter suspends every system call that can change a file (exec/sandbox/syscalls.c),
 * and notifies the listener fd. A thread outside the sandbox then (trap.c, from step 2):
 *   1. waits until no rename, link or symlink is in flight beside this call (rename_order.c);
 *   2. reads the path from the caller's memory (caller.c), and resolves it as the kernel will (lookup.c);
 *   3. refuses the call if it would change a protected name (protected.c), or what the user's git runs
 *      (git/protection.c);
 *   4. has the journal save what would be lost, and only then lets the call continue.
 *
 * Why that is safe: the kernel makes the call itself, with the caller's rights and mounts, so a mistake here
 * cannot widen the sandbox. Any failure refuses the call, and once the thread is gone every trapped call
 * fails. A process that rewrites its path after step 2 can evade the journal, but not the mounts; that takes
 * intent, which is outside the threat model.
 *
 * The listener has its own thread, so that saving a large file delays no limit. */
#ifndef SAFESH_EXEC_INTERCEPT_LISTENER_H
#define SAFESH_EXEC_INTERCEPT_LISTENER_H

#include "exec/execution.h"
#include "exec/intercept/lookup.h"
#include "exec/intercept/rename_order.h"
#include "git/protection.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

struct listener {
    const struct execution *execution;
    struct lookup lookup;
    struct rename_order rename_order;
    struct git_protection git_protection;
    int fd;
    pthread_t server, timer;
    bool serving, timing;      /* Whether each runs. */
    uint64_t seal_ms, look_ms; /* When recorder_seal and recorder_look are next due. */
    _Atomic uint64_t due_ms;   /* When the timer has to wake for them. */
    sem_t timer_wake;          /* Posted if that becomes sooner. */
    atomic_bool stopping, out_of_memory;
    const char *refusal; /* The first one that errno does not explain. */
};

/* `listener` must be zeroed. Owns `fd`, and until listener_stop also `arena` and the recorder. Borrows
 * `root`, the sandbox's root folder. Sets errno. */
MUST_CHECK bool listener_start(struct listener *listener, struct arena *arena,
                               const struct execution *execution, int fd, int root);
/* Every call that is trapped from now on fails. Does nothing if it was never started. */
void listener_stop(struct listener *listener);

#endif
