/* run/packages/review.h: settles a verdict of package.unreviewed by having the packages reviewed. */
#ifndef SAFESH_RUN_PACKAGES_REVIEW_H
#define SAFESH_RUN_PACKAGES_REVIEW_H

#include "run/run.h"

/* Sets the run's reviews and its new verdict, or leaves any other verdict alone. May take minutes, so the
 * caller holds no slot or turn. Stores no approval. */
MUST_CHECK bool review_request(struct arena *arena, struct run *run, struct error *error);

#endif
