/* view/protect.h: the names that no command may change, at the top of the workspace and of each worktree in
 * it. */
#ifndef SAFESH_VIEW_PROTECT_H
#define SAFESH_VIEW_PROTECT_H

#include "view/regions.h"

/* Needs every writable region, and the git folders. */
void protect_add(struct view_builder *builder);

/* The top of each linked worktree of the view's repository, wherever it lies. git's own list would cost a
 * process for each command. */
struct strings linked_worktrees(struct arena *arena, const struct view *view);

#endif
