/* exec/sandbox/gitconfig.h: gives the sandbox a copy of the user's git settings, less all that may hold a
 * secret. */
#ifndef SAFESH_EXEC_SANDBOX_GITCONFIG_H
#define SAFESH_EXEC_SANDBOX_GITCONFIG_H

#include "exec/sandbox/bwrap.h"
#include "gate/plan.h"
#include "git/config_file.h"

/* In the sandbox, and read-only. */
#define GITCONFIG_FOLDER "/safesh/git"
#define GITCONFIG_FILE GITCONFIG_FOLDER "/config"
/* These exist only for a git command: see exec/git/setup.c. */
#define GITCONFIG_REPOSITORY_FILE GITCONFIG_FOLDER "/repository"
#define GITCONFIG_SAFESH GITCONFIG_FOLDER "/safesh"
#define GITCONFIG_PROGRAMS GITCONFIG_FOLDER "/bin"
#define GITCONFIG_SETTING_HOOK GITCONFIG_FOLDER "/setting-hook"
#define GITCONFIG_DRIVER GITCONFIG_FOLDER "/driver"

/* A git command also gets the user's hooks, aliases, filters and signing. */
MUST_CHECK bool gitconfig_add(struct bwrap *bwrap, const struct view *view, bool for_git,
                              struct error *error);

struct gitconfig_files {
    VEC_FIELDS(struct plan_file);
};

/* The same for the `settings` of a repository: GITCONFIG_REPOSITORY_FILE, and the files that it names. */
MUST_CHECK bool gitconfig_copy_repository(struct arena *arena, const struct view *view,
                                          const struct git_variables *settings, struct gitconfig_files *files,
                                          struct error *error);

#endif
