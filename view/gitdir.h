/* view/gitdir.h: finds the workspace's git folders without running git. */
#ifndef SAFESH_VIEW_GITDIR_H
#define SAFESH_VIEW_GITDIR_H

#include "view/regions.h"

/* Sets the view's git folders and adds their regions. Needs the workspace's and the grants' regions. */
MUST_CHECK bool gitdir_add(struct view_builder *builder);

/* The nearest folder with a `.git` in it, from `folder` upwards, or NULL. */
const char *gitdir_work_tree(struct arena *arena, const char *folder);
/* The path after `gitdir: ` in the `.git` file of a linked worktree or a submodule, or NULL. It may be
 * relative to the file's folder. */
const char *gitdir_read_pointer(struct arena *arena, const char *file);

#endif
