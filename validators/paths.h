/* validators/paths.h: may this path be used in this role? */
#ifndef SAFESH_VALIDATORS_PATHS_H
#define SAFESH_VALIDATORS_PATHS_H

#include "rules/invocation.h"
#include "validators/context.h"
#include "view/resolve.h"

/* Judges one argument by its role, and passes over those that are not paths. ROLE_CHDIR moves
 * `context->cwd`; a change in the workspace or a write grant adds GRANT_WORKSPACE. */
void paths_check(struct check_context *context, const struct argument *argument);

/* The same, in `role` and not its own. */
void paths_check_as(struct check_context *context, const struct argument *argument, enum role role);

/* Judges the argument as a path that is written, whatever its role. LAST_LINK_KEEP is for a program that
 * replaces a symlink there, and does not write through it. */
void paths_check_write(struct check_context *context, const struct argument *argument, enum last_link last);

/* Judges the current folder as written, for a program that works there when given no path. */
void paths_check_write_here(struct check_context *context);

/* Judges every argument, each from the folder that the program will be in, then the deletes as a whole. */
void paths_check_all(struct check_context *context, const struct invocation *invocation);

/* The contents of a regular file that the command can read, or "". NULL if there are over `limit` bytes. */
const char *paths_read_text(const struct check_context *context, const char *cwd, const char *path,
                            size_t limit);

void paths_hold_secret(struct check_context *context, const struct secret_use *use);

#endif
