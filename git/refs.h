/* git/refs.h: tells whether a repository's refs have moved. */
#ifndef SAFESH_GIT_REFS_H
#define SAFESH_GIT_REFS_H

#include "view/view.h"

/* A short text that depends on what HEAD and the local refs hold, and not on when they were written, or on
 * the branches that other worktrees have checked out. */
const char *git_refs_fingerprint(struct arena *arena, const struct view *view);

#endif
