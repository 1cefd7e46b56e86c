/* validators/copy.h: the names that cp, mv, ln and install make, which their arguments only imply. */
#ifndef SAFESH_VALIDATORS_COPY_H
#define SAFESH_VALIDATORS_COPY_H

#include "validators/context.h"

/* The check `copy`: denies bringing a protected name into a folder, as `cp /tmp/.envrc .` would.
 * Also judges a destination that the rule leaves as `text`, since only the disk tells what it means: mv and
 * ln follow a symlink to a folder, and replace any other. */
check_function copy_check;

/* `source` is about to appear at `target`, with all that it holds. */
void copy_check_arrival(struct check_context *context, const char *source, const char *target);

#endif
