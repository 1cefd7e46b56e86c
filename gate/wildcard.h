/* gate/wildcard.h: one part of a glob against one file name, as bash matches in the C.UTF-8 locale.
 * glibc's fnmatch will not do: it needs a locale loaded, and then lets `??` match one two-byte letter. */
#ifndef SAFESH_GATE_WILDCARD_H
#define SAFESH_GATE_WILDCARD_H

#include <stdbool.h>

bool wildcard_matches(const char *pattern, const char *name);

#endif
