/* run/packages/review.h: decides on what an install would download, before it runs.
 *
 * For a verdict of package.unreviewed:
 *   1. Each new name is judged by itself (parallel.h, vet_process.h), so a refused one is never downloaded.
 *   2. The installer's own resolver chooses the versions (resolver.h).
 *   3. Each new direct package gets the full review, at the chosen version.
 *   4. All that was chosen, transitive packages too, is checked for known malware (malware.h).
 *   5. The command is held to that choice: by the gate's pins, or by the resolver's lock file (seed.h).
 *   6. Once the command has installed a package, it is recognised (approved.h).
 *
 * An allowed install takes steps 2 and 4 only, and none if its lock file and manifests were checked before.
 * For a tool with no resolver, step 3 takes the locked version or the newest in range, the gate pins
 * that, and step 4 takes its dependencies from the lock file or from deps.dev. Whatever fails on the way
 * leaves a new package to the user. */
#ifndef SAFESH_RUN_PACKAGES_REVIEW_H
#define SAFESH_RUN_PACKAGES_REVIEW_H

#include "run/types.h"

/* For a tool that adds whatever the code imports, such as `go mod tidy`: lists the new imports among the
 * run's reviews, so that their names are judged first. True if the request should then be judged again. */
MUST_CHECK bool review_imports(struct arena *arena, struct run *run);
/* Sets the run's reviews. True if they allow every package, so that the request should be judged again;
 * otherwise their refusal becomes the verdict. Stores no approval. May
 * take minutes, so call it before entering the queue. */
MUST_CHECK bool review_request(struct arena *arena, struct run *run);

#endif
