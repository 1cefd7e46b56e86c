/* view/patterns.h: the lists in the settings that pick secrets, tests and build scripts. No I/O. */
#ifndef SAFESH_VIEW_PATTERNS_H
#define SAFESH_VIEW_PATTERNS_H

#include "base/vec.h"

/* `path` is absolute. A pattern matches it whole or from any slash on; the last match wins; `!` exempts. */
bool patterns_match(const struct strings *patterns, const char *path);

#endif
