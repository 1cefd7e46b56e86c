/* exec/sandbox/command.h: inside the sandbox, turns a process into the command, as a shell would. */
#ifndef SAFESH_EXEC_SANDBOX_COMMAND_H
#define SAFESH_EXEC_SANDBOX_COMMAND_H

#include "exec/sandbox/protocol.h"

/* Returns only on failure, having said why, with the status to exit with. */
int command_become(struct arena *arena, const struct launch_spec *spec);

#endif
