/* git/commits.h: lists commits, through query.h. */
#ifndef SAFESH_GIT_COMMITS_H
#define SAFESH_GIT_COMMITS_H

#include "view/view.h"

#include <time.h>

struct git_commit {
    const char *id, *subject;
    struct strings parents;
    const char *author; /* The address and the date. */
    time_t time;        /* The committer's. */
};

struct git_commits {
    VEC_FIELDS(struct git_commit);
};

/* Adds what `git rev-list` gives, newest first. `revisions` has one on each line, and those that are missing
 * are passed over. `options` follow them, with spaces between. */
MUST_CHECK bool git_commits_list(struct arena *arena, const struct view *view, const char *folder,
                                 const char *options, const char *revisions, struct git_commits *commits);

#endif
