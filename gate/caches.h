/* gate/caches.h: spares a plain reading command the mounts of the user's caches, which slow its start. */
#ifndef SAFESH_GATE_CACHES_H
#define SAFESH_GATE_CACHES_H

#include "gate/commands.h"
#include "gate/plan.h"

/* False only if it has no grant, is no package manager, and names nothing in or above a cache. */
bool caches_are_needed(const struct check_context *context, const struct judged_commands *commands,
                       const struct plan *plan);

#endif
