/* git/protection.h: keeps commands from leaving a program for the user's own git to run.
 *
 * A mount cannot do this: git must be able to rewrite its settings, and repositories can lie anywhere in the
 * workspace and the write grants. So the listener checks each change by its path.
 * - A settings file, or one that it includes, changes only by a rename, as git does it, and may gain only
 *   inert settings.
 * - A git folder's hooks do not change, nor do the untracked files in a core.hooksPath.
 * - A script makes no commit that would skip the user's global hooks or signing.
 * - A nested repository that a command made is exempt, as test suites and clones need.
 * The listener does not check a command with GRANT_HOOKS, which the user has approved. */
#ifndef SAFESH_GIT_PROTECTION_H
#define SAFESH_GIT_PROTECTION_H

#include "view/view.h"

#include <limits.h>

/* What a repository's settings name. */
struct protected_repository {
    const char *top; /* Of its work tree. */
    struct strings hook_folders, included_files;
    struct strings
        global_files; /* What the user's global settings include. Only untracked ones are protected. */
};

/* Lasts for one command. Start with the first four fields. */
struct git_protection {
    struct arena *arena;
    const struct view *view;
    bool deletes_trees;                      /* The gate has judged the command as one that does. */
    bool is_script;                          /* It is not git, run directly. */
    struct protected_repository own;         /* Read at the first change. */
    VEC(struct protected_repository) nested; /* Those that were noted, or lie around a change. */
    bool has_noted;
    char last_folder[PATH_MAX]; /* The repositories around it are in `nested`. */
};

enum git_change_kind {
    GIT_CHANGE_WRITE,
    GIT_CHANGE_METADATA,
    GIT_CHANGE_MKDIR,
    GIT_CHANGE_REMOVE, /* Or, if nothing is there, an exclusive creation. */
    GIT_CHANGE_RENAME
};

struct git_change {
    enum git_change_kind kind;
    const char *path;
    const char *from; /* What a rename puts at `path`. */
    /* Whether git itself makes the change, to write a commit's files. Asked only if that decides. Or NULL. */
    bool (*is_checkout)(const void *caller);
    const void *caller;
};

/* If not, `error` says why, and errno is the call's answer. A mkdir or a rename is taken to happen, and may
 * be noted in git/provenance.h's files. */
MUST_CHECK bool git_protection_allows(struct git_protection *protection, struct git_change change,
                                      struct error *error);
/* For the gate, which cannot afford to read git's settings for every path. It misses only what the path gives
 * no hint of. `exists` says that a regular file is there. */
MUST_CHECK bool git_protection_allows_write(const struct view *view, const char *path, bool exists,
                                            struct error *error);

/* Stores where the nested and granted repositories are, since no command can afford a walk to find them. */
MUST_CHECK bool git_protection_note_nested(const struct view *view, const struct strings *dot_gits);

/* For a change that the mounts refuse: if it would have set up the workspace's hooks and it has none yet,
 * sets `error` to the command that asks the user. */
void git_protection_explain(struct git_protection *protection, const char *path, struct error *error);

#endif
