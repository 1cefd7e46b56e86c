/* gate/stages.h: the stages of gate_judge that look at the whole line, once commands.c has judged each
 * program in it. Each answers in `context`. They run in this order, with packages.h after the first two. */
#ifndef SAFESH_GATE_STAGES_H
#define SAFESH_GATE_STAGES_H

#include "gate/packages.h"

/* git.c */

/* If one of `commands` is git with an alias, replaces that in `args` by what it stands for. True if it did,
 * and the line must be judged again. An alias that needs a shell stays, and its text goes into the finding.
 */
bool git_expand_alias(struct check_context *context, const struct judged_commands *commands,
                      struct args *args);
/* Whether the line is only an `rm` of git's lock files, and no git that could hold them is running. */
bool git_removes_stale_locks(const struct check_context *context, const struct judged_commands *commands);

/* secrets.c: decides on the context's `secrets`, and fills in the verdict's `masked`. */
void secrets_judge(struct check_context *context, const struct request *request, struct verdict *verdict);

/* databases.c: does nothing unless a port or a socket of the host is granted. */
void databases_judge(struct check_context *context, const struct judged_commands *commands,
                     const struct plan *plan);

/* profile.c: may take grants away, and change the plan's argv, hidden paths and files. */
void profile_confine(struct check_context *context, const struct judged_commands *commands,
                     struct plan *plan);
/* node.c: for profile_confine. */
void node_confine(struct check_context *context, const struct judged_commands *commands, struct plan *plan);

/* caches.c: false only if it has no grant, is no package manager, and names nothing in or above a cache. */
bool caches_are_needed(const struct check_context *context, const struct judged_commands *commands,
                       const struct plan *plan);

/* git.c: fills `plan->git` and `plan->meaning`. Needs the rest of the plan. */
void git_plan(struct check_context *context, const struct judged_commands *commands, struct plan *plan);

#endif
