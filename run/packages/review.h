/* run/packages/review.h: settles a verdict of package.unreviewed by having the packages reviewed. */
#ifndef SAFESH_RUN_PACKAGES_REVIEW_H
#define SAFESH_RUN_PACKAGES_REVIEW_H

#include "run/types.h"

/* Sets the run's reviews. True if they allow every package, so that the request should be judged again;
 * otherwise their refusal becomes the verdict. Leaves any other verdict alone, and stores no approval. May
 * take minutes, so call it before entering the queue. */
MUST_CHECK bool review_request(struct arena *arena, struct run *run);

#endif
