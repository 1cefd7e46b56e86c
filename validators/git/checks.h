/* validators/git/checks.h: what git's rule cannot say. docs/reference/git.md has the policy.
 *
 * rules.d/git.yaml names these checks, and the gate calls them once the arguments are matched. repository.c
 * finds the repository as git would, and takes the grants away from one that project code could have set up.
 * config.c admits only the settings that data/git.yaml lists as harmless. pathspec.c judges the operands that
 * may name files.
 *
 * push.c predicts which refs a push would change, so that the refusal comes early and an approval covers the
 * right commit. It need not be exact: exec/git/push.c checks git's own list before anything is sent.
 * pull_request.c lets gh work on the agent's own branches. Facts come from git itself (git/state.h), and
 * one that cannot be had takes the safe answer. */
#ifndef SAFESH_VALIDATORS_GIT_CHECKS_H
#define SAFESH_VALIDATORS_GIT_CHECKS_H

#include "git/state.h"
#include "validators/context.h"

/* For every git command: its `-c` settings, and whether its repository may have the grants. */
check_function git_check;
check_function git_config_check;
check_function git_push_check;
check_function git_subtree_push_check;
/* Judge the operands that name files, in the role `read` or `list`. */
check_function git_reads_check;
check_function git_lists_check;
/* A new worktree's place, and an old one's. */
check_function git_worktree_check;

/* Refuses each `-c NAME=VALUE` that is not known to be harmless. */
check_function git_overrides_check;

/* For gh's commands that open or change a pull request. */
check_function git_pull_request_check;

/* The git folder that the command will use, if project code cannot have chosen its settings. Or NULL. */
const char *git_trusted_folder(const struct check_context *context, const struct invocation *invocation);

static inline git_asker *git_asker_of(const struct check_context *context)
{
    return context->facts ? context->facts->git : NULL;
}

#endif
