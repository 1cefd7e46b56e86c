#include "gate/checks.h"

#include "validators/copy.h"
#include "validators/file_url.h"
#include "validators/find.h"
#include "validators/git/checks.h"
#include "validators/packages/install.h"
#include "validators/packages/npx.h"
#include "validators/rm.h"
#include "validators/tar.h"

static const struct {
    const char *name;
    check_function *function;
} checks[] = {
    {"bundler-add", bundler_add_check},
    {"cargo-manifest", cargo_manifest_check},
    {"cargo-packages", cargo_packages_check},
    {"cargo-programs", cargo_programs_check},
    {"copy", copy_check},
    {"empties-outputs", outputs_emptied_check},
    {"file-urls", file_urls_check},
    {"find-delete", find_delete_check},
    {"git", git_check},
    {"git-config", git_config_check},
    {"git-lists", git_lists_check},
    {"git-push", git_push_check},
    {"git-reads", git_reads_check},
    {"git-subtree-push", git_subtree_push_check},
    {"git-worktree", git_worktree_check},
    {"go-manifest", go_manifest_check},
    {"go-packages", go_packages_check},
    {"go-programs", go_programs_check},
    {"go-run", go_run_check},
    {"maven-goals", maven_goals_check},
    {"maven-manifest", maven_manifest_check},
    {"node-runner", node_runner_check},
    {"npm-create", npm_create_check},
    {"npm-download", npm_download_check},
    {"npm-manifest", npm_manifest_check},
    {"npm-packages", npm_packages_check},
    {"pipx-inject", pipx_inject_check},
    {"pypi-download", pypi_download_check},
    {"pypi-files", pypi_files_check},
    {"pypi-manifest", pypi_manifest_check},
    {"pypi-options", pypi_options_check},
    {"pypi-packages", pypi_packages_check},
    {"rsync-copy", rsync_copy_check},
    {"rsync-delete", rsync_delete_check},
    {"rubygems-manifest", rubygems_manifest_check},
    {"rubygems-packages", rubygems_packages_check},
    {"rubygems-run", rubygems_run_check},
    {"tar", tar_check},
    {"yarn-nested", yarn_nested_check},
};

check_function *check_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (equals(checks[i].name, name))
            return checks[i].function;
    return NULL;
}
