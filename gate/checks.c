#include "gate/checks.h"

#include "validators/copy.h"
#include "validators/file_url.h"
#include "validators/find.h"
#include "validators/git/checks.h"
#include "validators/packages/install.h"
#include "validators/rm.h"
#include "validators/tar.h"

static const struct {
    const char *name;
    check_function *function;
} checks[] = {
    {"copy", copy_check},
    {"empties-outputs", outputs_emptied_check},
    {"file-urls", file_urls_check},
    {"find-delete", find_delete_check},
    {"gh-pull-request", git_pull_request_check},
    {"git", git_check},
    {"git-config", git_config_check},
    {"git-lists", git_lists_check},
    {"git-push", git_push_check},
    {"git-reads", git_reads_check},
    {"git-subtree-push", git_subtree_push_check},
    {"git-worktree", git_worktree_check},
    {"node-runner", node_runner_check},
    {"pypi-script", python_script_check},
    {"rsync-copy", rsync_copy_check},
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
