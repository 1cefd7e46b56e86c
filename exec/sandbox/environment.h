/* exec/sandbox/environment.h: the variables that a command starts with. */
#ifndef SAFESH_EXEC_SANDBOX_ENVIRONMENT_H
#define SAFESH_EXEC_SANDBOX_ENVIRONMENT_H

#include "exec/execution.h"

/* NAME=value, where the last of a name wins. `network` has the proxy's variables. */
struct strings environment_build(struct arena *arena, const struct execution *execution,
                                 const struct strings *network);

#endif
