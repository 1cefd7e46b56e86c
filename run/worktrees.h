/* run/worktrees.h: lets git work with linked worktrees that lie inside the project. */
#ifndef SAFESH_RUN_WORKTREES_H
#define SAFESH_RUN_WORKTREES_H

#include "run/types.h"

/* Before a command: makes a client's folder for worktrees if the command names it, since its parent is
 * protected. */
MUST_CHECK bool worktrees_make_folder(const struct run *run, struct recorder *recorder, struct error *error);
/* Before and after a command of git's: keeps one line in info/exclude for each worktree within another, which
 * `git add -A` would otherwise commit as a submodule. */
MUST_CHECK bool worktrees_exclude(const struct run *run, struct recorder *recorder, struct error *error);

#endif
