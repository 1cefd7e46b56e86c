/* exec/exec.h: runs a plan in the sandbox and watches it until nothing of it is left. */
#ifndef SAFESH_EXEC_EXEC_H
#define SAFESH_EXEC_EXEC_H

#include "exec/execution.h"

/* False if the sandbox could not start, and then nothing ran. Until it returns, SIGHUP, SIGINT, SIGQUIT and
 * SIGTERM go to the command instead of the caller. */
MUST_CHECK bool exec_run(struct arena *arena, const struct execution *execution, struct outcome *outcome,
                         struct error *error);

#endif
