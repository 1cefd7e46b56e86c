/* validators/strict.h: the strict profile's questions about tests and build scripts. Idle in the other
 * profiles. */
#ifndef SAFESH_VALIDATORS_STRICT_H
#define SAFESH_VALIDATORS_STRICT_H

#include "rules/invocation.h"
#include "validators/context.h"
#include "view/resolve.h"

/* Each may ask. */
void strict_check_write(struct check_context *context, const struct resolved *at);
/* Deleting or renaming away, with all that lies below. */
void strict_check_removal(struct check_context *context, const struct resolved *at);
/* What a program like cp, working in `cwd`, puts into its destination. */
void strict_check_copy(struct check_context *context, const char *cwd, const struct invocation *invocation);
/* What `find -delete`, working in `cwd`, may pick. */
void strict_check_find(struct check_context *context, const char *cwd, const struct invocation *invocation);

#endif
