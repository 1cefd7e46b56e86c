/* validators/packages/baseline.h: the packages that a project's files declare. */
#ifndef SAFESH_VALIDATORS_PACKAGES_BASELINE_H
#define SAFESH_VALIDATORS_PACKAGES_BASELINE_H

#include "config/package_name.h"
#include "validators/context.h"

/* Both add what is declared and was not when safesh first ran in the workspace. Local paths are passed over.
 * They ask for a new URL, git source or registry, and for a file that cannot be read. */

/* The manifests that `ecosystem`'s tools read when they run in `context->cwd`. */
void manifests_new_packages(struct check_context *context, enum ecosystem ecosystem,
                            struct package_refs *packages);
/* One file, such as that of `pip install -r`, or the manifests of one folder. `path` is from `context->cwd`.
 */
void manifests_new_packages_at(struct check_context *context, enum ecosystem ecosystem, const char *path,
                               struct package_refs *packages);

/* Whether the workspace's manifests declared it when safesh first ran there. */
bool manifests_knew(const struct check_context *context, const struct package *package);

/* Where the baseline is kept, and what it would hold if it were taken now, with the digests of the manifests
 * and lock files. */
const char *manifests_baseline_path(struct arena *arena, const struct view *view);
const char *manifests_baseline(const struct check_context *context, struct strings *digests);

#endif
