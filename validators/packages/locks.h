/* validators/packages/locks.h: the lock file that a tool goes by, and what it holds. */
#ifndef SAFESH_VALIDATORS_PACKAGES_LOCKS_H
#define SAFESH_VALIDATORS_PACKAGES_LOCKS_H

#include "validators/context.h"

/* A row of data/package-managers.yaml. */
struct package_manager {
    const char *programs, *files, *ignoring, *renewing, *add, *joint;
};

/* Sets the `package_manager` and `renews_lock` of a package that a manifest declares. */
void locks_assign(const struct invocation *invocation, struct package_ref *ref);
/* The versions that its project's lock file holds now. None if there is no such file that can be read. */
struct strings locks_held(const struct check_context *context, const struct package_ref *ref);

#endif
