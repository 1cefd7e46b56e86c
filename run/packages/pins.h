/* run/packages/pins.h: keeps the review of a name that only a manifest gives on the version that is
 * installed. */
#ifndef SAFESH_RUN_PACKAGES_PINS_H
#define SAFESH_RUN_PACKAGES_PINS_H

#include "run/types.h"

/* Reviews each of the verdict's packages: at every version in its range that the lock file holds, or else at
 * the best one in the range. Each review names the package as the verdict does. */
struct reviews pins_review(struct arena *arena, const struct run *run);
/* For an allowed and logged request: remembers the approvals that do not depend on how it ends. */
void pins_begin(struct arena *arena, struct run *run);
/* After the command: reviews any other version that its tool took, and remembers the remaining approvals. */
void pins_settle(struct arena *arena, struct run *run);

#endif
