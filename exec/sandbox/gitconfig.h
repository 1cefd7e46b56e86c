/* exec/sandbox/gitconfig.h: gives the sandbox a copy of the user's git settings, less all that run a program
 * or may hold a secret. */
#ifndef SAFESH_EXEC_SANDBOX_GITCONFIG_H
#define SAFESH_EXEC_SANDBOX_GITCONFIG_H

#include "exec/sandbox/bwrap.h"

/* In the sandbox, and read-only. */
#define GITCONFIG_FOLDER "/safesh/git"
#define GITCONFIG_FILE GITCONFIG_FOLDER "/config"

MUST_CHECK bool gitconfig_add(struct bwrap *bwrap, const struct view *view, struct error *error);

#endif
