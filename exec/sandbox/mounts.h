/* exec/sandbox/mounts.h: the view's regions, under one command's grants, as the fewest mounts that enforce
 * them. */
#ifndef SAFESH_EXEC_SANDBOX_MOUNTS_H
#define SAFESH_EXEC_SANDBOX_MOUNTS_H

#include "exec/sandbox/bwrap.h"
#include "gate/plan.h"

/* Adds to bwrap's tree, and makes the private folders that are missing on the host. */
MUST_CHECK bool mounts_add(struct bwrap *bwrap, const struct view *view, const struct plan *plan,
                           struct error *error);

/* Checkout, merge and the like must be able to update a protected name that the repository tracks. */
bool mounts_leave_to_git(struct arena *arena, const struct view *view, const char *path);
/* Whether it is in the git folder, and the command may set up hooks. */
bool mounts_open_to_installer(const struct view *view, unsigned grants, const char *path);

#endif
