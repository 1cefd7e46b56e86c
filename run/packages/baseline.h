/* run/packages/baseline.h: records what the workspace's manifests declare before any command can change them.
 */
#ifndef SAFESH_RUN_PACKAGES_BASELINE_H
#define SAFESH_RUN_PACKAGES_BASELINE_H

#include "run/types.h"

/* Takes the baseline unless there is one, and saves what the gate had to decode. */
MUST_CHECK bool baseline_keep(const struct session *session, struct error *error);

#endif
