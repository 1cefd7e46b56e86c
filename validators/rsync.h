/* validators/rsync.h: what rsync would bring, and what `--delete` would take. */
#ifndef SAFESH_VALIDATORS_RSYNC_H
#define SAFESH_VALIDATORS_RSYNC_H

#include "validators/context.h"

/* Denies bringing a protected name into a folder. */
check_function rsync_copy_check;

/* Each folder that mirrors a source is judged as if it lost all that it holds. */
check_function rsync_delete_check;

#endif
