/* validators/rm.h: what a delete must pass, beyond being allowed to write there. */
#ifndef SAFESH_VALIDATORS_RM_H
#define SAFESH_VALIDATORS_RM_H

#include "rules/invocation.h"
#include "validators/context.h"

enum { RM_MAX_FILES = 1000 };

/* Denies spellings that take more than they seem to: `.`, `..`, and `link/`. */
void rm_check_spelling(struct check_context *context, const char *typed);

/* Judges all ROLE_DELETE arguments together: sweeping globs, nested repositories, mounts, the number of
 * files, and whether the journal can keep them. */
void rm_check_extent(struct check_context *context, const struct invocation *invocation);

/* Judges a path that may lose all that it holds. False, with no finding, if that is the whole workspace: only
 * the caller can say what would work instead. */
bool rm_check_emptied(struct check_context *context, const char *typed);

/* The check `empties-outputs`: each folder that an option writes is judged as if it lost all that it holds.
 */
check_function outputs_emptied_check;

/* Whether one part of a glob picks by no letter of a name, like `*`, `.*`, `*.*`, `.[!.]*` and `[a-z]*`. */
bool rm_is_catch_all(const char *part);

#endif
