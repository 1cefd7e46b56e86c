/* run/packages/imports.h: the direct dependencies that a tool such as `go mod tidy` would add by itself.
 * `before` is go.mod as the project has it. No I/O. */
#ifndef SAFESH_RUN_PACKAGES_IMPORTS_H
#define SAFESH_RUN_PACKAGES_IMPORTS_H

#include "validators/packages/lock_read.h"

/* Before any download: those of the imported paths, one to a line, that no direct requirement provides. */
struct packages imports_unprovided(struct arena *arena, const struct lock *before, const char *listing);
/* After the resolver: the modules that it found for them. Only this shows a module that lies in the folder of
 * a required one. */
struct packages imports_resolved(struct arena *arena, const struct lock *before, const struct lock *chosen);

#endif
