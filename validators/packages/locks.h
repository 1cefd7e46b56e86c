/* validators/packages/locks.h: the lock file that a tool goes by, and how to make it resolve. */
#ifndef SAFESH_VALIDATORS_PACKAGES_LOCKS_H
#define SAFESH_VALIDATORS_PACKAGES_LOCKS_H

#include "validators/context.h"
#include "validators/packages/lock_read.h"

/* A row of data/package-managers.yaml. */
struct package_manager {
    const char *programs, *files, *ignoring, *renewing, *rooting, *add, *joint;
};

/* A row of data/resolvers.yaml. */
struct resolver {
    const char *programs, *subcommands, *with, *drop, *carry, *script, *imports, *result, *writes,
        *constrains;
    const char *const *empty, *const *flags, *const *command, *const *environment, *const *hold,
                                                                                       *const *unsupported;
    bool manifest, unnamed, in_place, locked, python, renews, pins, seeds, builds;
};

/* Whether one of `words`, with or without its `=VALUE`, matches the extended pattern. */
bool locks_has_word(struct arena *arena, const struct strings *words, const char *pattern);
/* Sets the install's `manager`, `resolver` and `renews`, from the rest. */
void locks_assign(struct arena *arena, struct package_refs *refs);

/* These take a path in the sandbox, and fail unless a regular file that is no secret can be read there. */
MUST_CHECK bool locks_file_read(const struct check_context *context, const char *path, struct text *contents);
/* As manifest_text gives it, or NULL. */
const char *locks_file_text(const struct check_context *context, const char *path);
/* The manager's lock file in `folder`, and its format. */
const char *locks_text(const struct check_context *context, const struct package_manager *manager,
                       const char *folder, const struct lock_format **format);
/* lock_parse, for the text of a file. False if that is NULL. */
MUST_CHECK bool locks_parse(const struct check_context *context, const struct lock_format *format,
                            const char *text, struct lock *lock);
/* Stands for the text, in store/checked.h. */
const char *locks_digest(struct arena *arena, const char *text);

#endif
