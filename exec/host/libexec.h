/* exec/host/libexec.h: finds the programs that are installed with safesh. */
#ifndef SAFESH_EXEC_HOST_LIBEXEC_H
#define SAFESH_EXEC_HOST_LIBEXEC_H

#include "base/arena.h"
#include "base/error.h"

/* Beside safesh, or in ../libexec/safesh from it. NULL if it is in neither. */
MUST_CHECK const char *libexec_find(struct arena *arena, const char *name, struct error *error);

#endif
