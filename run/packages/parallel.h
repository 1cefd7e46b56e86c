/* run/packages/parallel.h: has several packages reviewed at once, and shares each review with other calls. */
#ifndef SAFESH_RUN_PACKAGES_PARALLEL_H
#define SAFESH_RUN_PACKAGES_PARALLEL_H

#include "run/packages/vet_process.h"
#include "run/types.h"

/* One review for each package, in their order. */
struct reviews review_in_parallel(struct arena *arena, const struct session *session,
                                  const struct packages *packages, bool name_only, struct sink progress);

#endif
