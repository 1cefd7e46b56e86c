/* validators/copy.h: the names that cp, mv, ln, install and rsync make, which their arguments only imply. */
#ifndef SAFESH_VALIDATORS_COPY_H
#define SAFESH_VALIDATORS_COPY_H

#include "validators/context.h"

/* The check `copy`: denies bringing a protected name into a folder, as `cp /tmp/.envrc .` would.
 * Also judges a destination that the rule leaves as `text`, since only the disk tells what it means: mv and
 * ln follow a symlink to a folder, and replace any other. */
check_function copy_check;

/* The same for rsync. */
check_function rsync_copy_check;
/* Each folder that mirrors a source is judged as if it lost all that it holds. */
check_function rsync_delete_check;

#endif
