/* validators/packages/install.h: the checks that list, in `inquiry->wanted`, what a command would download.
 * They ask about what no review can vouch for. gate/packages.h judges the list. */
#ifndef SAFESH_VALIDATORS_PACKAGES_INSTALL_H
#define SAFESH_VALIDATORS_PACKAGES_INSTALL_H

#include "validators/context.h"

/* docs/rules.md says what each reads. */
check_function npm_manifest_check, npm_packages_check, npm_create_check, npm_download_check,
    yarn_nested_check;
check_function pypi_manifest_check, pypi_packages_check, pypi_options_check, pypi_download_check,
    pypi_files_check, pipx_inject_check;
check_function cargo_manifest_check, cargo_packages_check, cargo_programs_check;
check_function go_manifest_check, go_packages_check, go_programs_check, go_run_check;
check_function rubygems_manifest_check, rubygems_packages_check, rubygems_run_check, bundler_add_check;
check_function maven_manifest_check, maven_goals_check;

/* One operand or value, as npm reads it. */
void install_want_npm(struct check_context *context, const struct invocation *invocation,
                      const struct argument *argument);

#endif
