/* git/layout.h: what a path in a git folder is for, by its name alone, as in gitrepository-layout(5). */
#ifndef SAFESH_GIT_LAYOUT_H
#define SAFESH_GIT_LAYOUT_H

#include "view/view.h"

enum git_file_kind {
    GIT_FILE_OTHER,     /* Or in no git folder. */
    GIT_FILE_REF,       /* HEAD, a loose ref, or a folder of them. */
    GIT_FILE_REF_TABLE, /* packed-refs, or a part of the reftable. */
    GIT_FILE_REFLOG,
    GIT_FILE_INDEX,
    GIT_FILE_CONFIG,
    GIT_FILE_CACHE, /* What git writes in passing and does not depend on, such as ORIG_HEAD. */
};

struct git_file {
    enum git_file_kind kind;
    const char *git_dir; /* The workspace's, also for a file in its common folder; or another repository's. */
    const char *name;    /* From the git folder or the common one, without `.lock`. */
    bool is_lock;
};

/* Allocates nothing for a path in no git folder. */
struct git_file git_file_of(struct arena *arena, const struct view *view, const char *path);
/* The folder with the files that `git_dir` shares with other worktrees. */
const char *git_common_dir_of(const struct view *view, const char *git_dir);
/* Where the repository keeps the ref, or with "logs/" before the name its reflog, if it is in a file. */
const char *git_file_path(struct arena *arena, const struct view *view, const char *git_dir,
                          const char *name);

#endif
