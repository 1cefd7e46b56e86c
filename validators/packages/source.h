/* validators/packages/source.h: the options and variables that send an installer to another registry. */
#ifndef SAFESH_VALIDATORS_PACKAGES_SOURCE_H
#define SAFESH_VALIDATORS_PACKAGES_SOURCE_H

#include "validators/context.h"

/* Whether it is the public registry, the one that the review takes its facts from, or the user's own uv
 * index. */
bool install_source_is_usual(const struct check_context *context, enum ecosystem ecosystem,
                             const char *value);
/* Also notes that the command uses that ecosystem's registry. */
void install_check_options(struct check_context *context, enum ecosystem ecosystem,
                           const struct invocation *invocation);
/* One NAME=value, for each ecosystem so noted. */
void install_check_assignment(struct check_context *context, const char *assignment);
/* `text` is a URL or a repository, in place of a name. */
void install_ask_source(struct check_context *context, const char *text);

#endif
