/* run/lost_commits.h: the part of lost.h that follows refs. */
#ifndef SAFESH_RUN_LOST_COMMITS_H
#define SAFESH_RUN_LOST_COMMITS_H

#include "run/types.h"

/* Whether the request ran that program and subcommand, or those with that first operand. */
bool lost_ran(const struct run *run, const char *words);
/* Whether it was a branch, a tag or a detached HEAD, and so held commits before. */
bool lost_commits_is_tip(const struct ref_change *ref);
/* Adds to `run->lost.commits`, and a phrase for each ref to `parts`. */
void lost_commits_find(struct arena *arena, struct run *run, struct strings *parts);

#endif
