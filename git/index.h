/* git/index.h: reads git's index, without the cost of starting git. */
#ifndef SAFESH_GIT_INDEX_H
#define SAFESH_GIT_INDEX_H

#include "view/view.h"

/* Whether the repository tracks `path` or something below it. True also when only git could tell:
 * for a split or SHA-256 index, or a workspace below the top of its work tree. */
bool may_be_tracked(struct arena *arena, const struct view *view, const char *path);

/* A hash of what an index stages, which stays when `git status` rewrites the file. 0 if only git could tell.
 */
uint64_t tracked_digest(const char *index_path);

#endif
