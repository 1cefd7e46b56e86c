/* validators/tracked.h: asks git's index about one path, without the cost of starting git. */
#ifndef SAFESH_TRACKED_H
#define SAFESH_TRACKED_H

#include "validators/view.h"

/* Whether the repository tracks `path` or something below it. True also when only git could tell:
 * for a split or SHA-256 index, or a workspace below the top of its work tree. */
bool may_be_tracked(struct arena *arena, const struct view *view, const char *path);

#endif
