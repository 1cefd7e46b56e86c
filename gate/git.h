/* gate/git.h: what the gate does for git beyond its rule: aliases, stale locks, and the plan's account of it.
 */
#ifndef SAFESH_GATE_GIT_H
#define SAFESH_GATE_GIT_H

#include "gate/commands.h"
#include "gate/plan.h"

/* If one of `commands` is git with an alias, replaces that in `args` by what it stands for. True if it did,
 * and the line must be judged again. An alias that needs a shell stays, and its text goes into the finding.
 */
bool git_expand_alias(struct check_context *context, const struct judged_commands *commands,
                      struct args *args);

/* Whether the line is only an `rm` of git's lock files, and no git that could hold them is running. */
bool git_removes_stale_locks(const struct check_context *context, const struct judged_commands *commands);

/* Fills `plan->git` and `plan->meaning`. Needs the rest of the plan. */
void git_plan(struct check_context *context, const struct judged_commands *commands, struct plan *plan);

#endif
