/* validators/secrets.h: which names hold secrets. No I/O. */
#ifndef SAFESH_SECRETS_H
#define SAFESH_SECRETS_H

#include "base/vec.h"

/* `path` is absolute. A pattern matches it whole or from any slash on; the last match wins; `!` exempts. */
bool secrets_match(const struct strings *patterns, const char *path);

#endif
