/* vet/sources/secrets.h: the reviewer's key and the GitHub token, from the environment. */
#ifndef SAFESH_VET_SOURCES_SECRETS_H
#define SAFESH_VET_SOURCES_SECRETS_H

#include "config/config.h"

/* Without the line ending that one read from a file often brings along. NULL if `variable` is NULL or blank.
 */
const char *secret_in(struct arena *arena, const char *variable);
/* `text` with `[key]` in place of each. */
const char *secrets_removed(struct arena *arena, const struct config *config, const char *text);

#endif
