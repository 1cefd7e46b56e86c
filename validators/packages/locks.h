/* validators/packages/locks.h: the lock file that a tool goes by, and how to make it resolve. */
#ifndef SAFESH_VALIDATORS_PACKAGES_LOCKS_H
#define SAFESH_VALIDATORS_PACKAGES_LOCKS_H

#include "rules/options.h"
#include "validators/context.h"
#include "validators/packages/lock_read.h"

enum { LOCK_MAX_BYTES = 32 << 20 };

/* A row of data/package-managers.yaml. */
struct package_manager {
    const char *programs, *files, *ignoring, *renewing, *add, *joint;
};

/* A row of data/resolvers.yaml. */
struct resolver {
    const char *programs, *subcommands, *with, *carry, *script, *imports, *result, *unsupported, *writes;
    const char *const *empty, *const *flags, *const *command, *const *environment, *const *hold;
    bool manifest, unnamed, in_place, locked, python, renews, pins, seeds, builds;
};

/* The words that the installer reads itself: those before `--` or the command that it runs. */
struct strings locks_own_words(struct arena *arena, const struct parsed_args *parsed);
/* Whether one of those, less any `=VALUE`, matches the extended pattern. A rule lists only the flags that
 * matter to it, so this goes by the words themselves. */
bool locks_has_word(struct arena *arena, const struct parsed_args *parsed, const char *pattern);
/* Sets the install's `manager`, `resolver` and `renews`. */
void locks_assign(struct arena *arena, const struct parsed_args *parsed, struct package_refs *refs);

/* These take a path in the sandbox, and give NULL unless a regular file that is no secret can be read there.
 */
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
