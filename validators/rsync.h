/* validators/rsync.h: what `rsync --delete` would take. */
#ifndef SAFESH_RSYNC_H
#define SAFESH_RSYNC_H

#include "validators/checks.h"

/* Each folder that mirrors a source is judged as if it lost all that it holds. */
check_function rsync_delete_check;

#endif
