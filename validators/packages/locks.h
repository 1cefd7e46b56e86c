/* validators/packages/locks.h: the lock file that a tool goes by, and what it holds. */
#ifndef SAFESH_VALIDATORS_PACKAGES_LOCKS_H
#define SAFESH_VALIDATORS_PACKAGES_LOCKS_H

#include "validators/context.h"

/* A tool that keeps a lock file. Lists are divided by spaces. */
struct package_manager {
    const char *programs;
    const char *files;    /* It goes by the first of these in lock_formats that exists. */
    const char *ignoring; /* Subcommands that neither read nor write it. */
    const char *renewing; /* Subcommands that write it anew. */
    const char *add;      /* The command that puts a version in the manifest, or NULL. */
    const char *joint;    /* What stands between name and version there. */
};

/* Sets the `locker` and `renews_lock` of a package that a manifest declares. */
void locks_assign(const struct invocation *invocation, struct wanted *wanted);
/* The versions that its project's lock file holds now. None if there is no such file that can be read. */
struct strings locks_held(const struct check_context *context, const struct wanted *wanted);

#endif
