/* gate/node.h: puts each `node` of a command under Node's permission model and the module allowlist. */
#ifndef SAFESH_GATE_NODE_H
#define SAFESH_GATE_NODE_H

#include "gate/commands.h"
#include "gate/plan.h"

/* Denies the options that would lift either. */
void node_confine(struct check_context *context, const struct judged_commands *commands, struct plan *plan);

#endif
