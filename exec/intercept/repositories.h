/* exec/intercept/repositories.h: keeps commands from leaving a program for the user's own git to run.
 *
 * A mount cannot do this: git must be able to rewrite its settings, and repositories can lie anywhere in the
 * workspace and the write grants. So each change is checked by its path.
 * - A settings file changes only as git changes it, by a rename, and may gain only inert settings.
 * - A git folder's hooks do not change, nor do the untracked files in a core.hooksPath.
 * - A nested repository that a command made is exempt, as test suites and clones need.
 * - So is a command with GRANT_HOOKS, which the user has approved. */
#ifndef SAFESH_EXEC_INTERCEPT_REPOSITORIES_H
#define SAFESH_EXEC_INTERCEPT_REPOSITORIES_H

#include "exec/intercept/protected.h"

/* Lasts for one command, and starts zeroed but for `arena`. */
struct repositories {
    struct arena *arena;
    struct strings hook_folders; /* Of the workspace's repository, resolved. Read at the first change. */
    bool has_read;
};

struct repository_change {
    enum repository_change_kind {
        REPOSITORY_WRITE,
        REPOSITORY_METADATA,
        REPOSITORY_MKDIR,
        REPOSITORY_REMOVE,
        REPOSITORY_RENAME
    } kind;
    const char *path;
    const char *from; /* What a rename puts at `path`. */
};

/* If not, `error` says why, and errno is the call's answer. */
MUST_CHECK bool repositories_allow(struct repositories *repositories, const struct requester *requester,
                                   struct repository_change change, struct error *error);

/* For a change that the mounts refuse: if it would have set up the workspace's hooks and it has none yet,
 * sets `error` to the command that asks the user. */
void repositories_explain(struct repositories *repositories, const struct requester *requester,
                          const char *path, struct error *error);

#endif
