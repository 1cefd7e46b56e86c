/* gate/glob.h: the paths that a pattern matches in the sandbox's view. */
#ifndef SAFESH_GATE_GLOB_H
#define SAFESH_GATE_GLOB_H

#include "validators/context.h"

enum { GLOB_MAX_MATCHES = 100000, GLOB_MAX_VISITS = 1000000 };

/* Sorted. Denies, and gives none, past a limit or where it would list a folder that the sandbox lacks. */
struct strings glob_paths(struct check_context *context, const char *pattern);

#endif
