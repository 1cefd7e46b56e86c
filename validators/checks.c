#include "validators/checks.h"

#include "validators/copy.h"
#include "validators/find.h"
#include "validators/git_checks.h"
#include "validators/rsync.h"
#include "validators/runner.h"
#include "validators/tar.h"

static const struct {
    const char *name;
    check_function *function;
} checks[] = {
    {"copy", copy_check},
    {"find-delete", find_delete_check},
    {"git", git_check},
    {"git-config", git_config_check},
    {"git-lists", git_lists_check},
    {"git-push", git_push_check},
    {"git-reads", git_reads_check},
    {"git-subtree-push", git_subtree_push_check},
    {"git-worktree", git_worktree_check},
    {"node-runner", node_runner_check},
    {"rsync-delete", rsync_delete_check},
    {"tar", tar_check},
};

check_function *check_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (equals(checks[i].name, name))
            return checks[i].function;
    return NULL;
}
