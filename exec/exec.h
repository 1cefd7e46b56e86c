/* exec/exec.h: runs a plan in the sandbox, and supervises it until nothing of it is left.
 *
 * Nothing here judges a command: gate/plan.h says what runs and with which grants, and the view says what it
 * sees. exec_run takes these steps.
 *
 * 1. Join the workspace's namespaces (netns/). If the command may reach any host, list those (registries/,
 *    remotes/) and start a proxy for them (proxy/).
 * 2. Build the file tree and the environment, and start bwrap with the launcher in it (sandbox/).
 * 3. Supervise (supervisor.c): copy the streams, answer the trapped system calls and record them for undo
 *    (intercept/), enforce the limits (limits/), and pass signals on.
 * 4. Collect the launcher's report, stop the proxy and leave the namespaces.
 *
 * The command starts only once the launcher has loaded the supervisor's seccomp filter, so a failure before
 * that runs nothing. host/ is for what safesh itself runs outside the sandbox. */
#ifndef SAFESH_EXEC_EXEC_H
#define SAFESH_EXEC_EXEC_H

#include "exec/execution.h"

/* False if the sandbox could not start, and then nothing ran. Until it returns, SIGHUP, SIGINT, SIGQUIT and
 * SIGTERM go to the command instead of the caller. */
MUST_CHECK bool exec_run(struct arena *arena, const struct execution *execution, struct outcome *outcome,
                         struct error *error);

#endif
