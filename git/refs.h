/* git/refs.h: a repository's local refs, as git reports them, however it stores them. */
#ifndef SAFESH_GIT_REFS_H
#define SAFESH_GIT_REFS_H

#include "view/view.h"

#define GIT_STASH "refs/stash"
#define GIT_SYMBOLIC "ref: "

struct git_ref {
    const char *name;
    /* An object id, or GIT_SYMBOLIC and a name. For GIT_STASH, a line "ID MESSAGE" a stash, newest first. */
    const char *value;
    const char *worktree; /* Another worktree that has it checked out, or NULL. */
};

struct git_refs {
    VEC_FIELDS(struct git_ref);
};

/* HEAD and all refs, sorted by name, less the copies of a remote's, which a fetch in the background moves.
 * False if git cannot tell. */
MUST_CHECK bool git_refs_read(struct arena *arena, const struct view *view, const char *git_dir,
                              struct git_refs *refs);

/* A short text that depends on what the workspace's refs hold, but for other worktrees' branches. If git
 * cannot tell, it equals no other. */
const char *git_refs_fingerprint(struct arena *arena, const struct view *view);

#endif
