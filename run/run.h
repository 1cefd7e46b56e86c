/* run/run.h: takes one request from verdict to result. Prints nothing: its caller supplies the sinks.
 *
 * run_request is the whole sequence:
 *   judge        the gate gives a verdict and a plan
 *   approvals    the user's stored answers settle an `ask` (approval.h)
 *   review       new packages are reviewed, and pinned if they pass (packages/)
 *   queue        it waits for a slot, and for other writers in the workspace (queue.h)
 *   judge again  if it waited or relies on an approval, which is used up only now
 *   log          a request that cannot be logged does not run (audit.h)
 *   execute      a program in the sandbox, journaled if it may write; or one of builtins/
 *   log          its outcome
 * A request that is refused at any step is logged once, and an `ask` is also held for the user. A background
 * job (job.h) is logged first, and queues and executes in a supervisor process of its own.
 *
 * output/ has the sinks and all that safesh says of a request. The subfolders share only types.h with the
 * files here, which call them. */
#ifndef SAFESH_RUN_RUN_H
#define SAFESH_RUN_RUN_H

#include "run/session.h"

/* False if safesh could not work, and then nothing ran. A refusal is a result, not a failure. */
MUST_CHECK bool run_request(struct arena *arena, struct run *run, struct error *error);
/* A built-in command that the user gave, which no gate judges. One that changes anything is logged, as the
 * request's `command`. */
MUST_CHECK bool run_for_user(struct arena *arena, struct run *run, const struct builtin_call *call,
                             struct error *error);
int run_status(const struct run *run);

#endif
