/* exec/mounts.h: the view's regions, under one command's grants, as the fewest mounts that enforce them. */
#ifndef SAFESH_MOUNTS_H
#define SAFESH_MOUNTS_H

#include "exec/bwrap.h"
#include "gate/plan.h"

/* Makes the private folders that are missing on the host. Ends by making the root read-only. */
MUST_CHECK bool mounts_add(struct bwrap *bwrap, const struct view *view, const struct plan *plan,
                           struct error *error);

#endif
