/* validators/packages/install.h: lists the packages that a command would download.
 *
 * A rule names or describes an installer (rules/installer.h). From there:
 *   - install.c finds the words that name packages, and spec.c parses each;
 *   - manifest_files.c finds the manifests that the command reads, and manifest_*.c list what they declare;
 *   - baseline.c leaves out what was declared when safesh first ran in the workspace, since the user chose
 * it;
 *   - source.c asks about any option, variable or entry that leads to another registry, a URL or a
 * repository, since no review covers those;
 *   - locks.c and lock_read.c tell which versions a lock file holds.
 *
 * What remains is added to the check's context. gate/packages.c decides which of those need a review, and
 * run/packages/ has them reviewed. Nothing here uses the network. What cannot be read makes the verdict
 * `ask`. */
#ifndef SAFESH_VALIDATORS_PACKAGES_INSTALL_H
#define SAFESH_VALIDATORS_PACKAGES_INSTALL_H

#include "rules/installer.h"
#include "validators/context.h"

void install_check(struct check_context *context, const struct invocation *invocation,
                   const struct installer *installer);

/* The check `node-runner`, for npx and its like. It lists each `--package`, or else the inner program, and
 * grants the registry, only if the project does not have it. */
check_function node_runner_check;
/* The check `pypi-script`. A Python script that is run, or named by `--script`, may list its own
 * requirements. They count as if the command named them. */
check_function python_script_check;

#endif
