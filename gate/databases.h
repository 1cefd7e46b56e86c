/* gate/databases.h: asks before a command wipes a database that may be the user's, since nothing undoes that.
 */
#ifndef SAFESH_GATE_DATABASES_H
#define SAFESH_GATE_DATABASES_H

#include "gate/commands.h"
#include "gate/plan.h"

/* Does nothing unless a port or a socket of the host is granted: the sandbox's own databases are the agent's.
 */
void databases_judge(struct check_context *context, const struct judged_commands *commands,
                     const struct plan *plan);

#endif
