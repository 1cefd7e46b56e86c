/* gate/profile.h: what a profile adds to a command once its rules have had their say. */
#ifndef SAFESH_GATE_PROFILE_H
#define SAFESH_GATE_PROFILE_H

#include "gate/commands.h"
#include "gate/plan.h"

/* May raise the finding, take grants away, and change the plan's argv, hidden paths and files. */
void profile_confine(struct check_context *context, const struct judged_commands *commands,
                     struct plan *plan);

#endif
