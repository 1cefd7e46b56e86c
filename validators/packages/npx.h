/* validators/packages/npx.h: whether npx and its like find their program in the project, or would download
 * it. */
#ifndef SAFESH_VALIDATORS_PACKAGES_NPX_H
#define SAFESH_VALIDATORS_PACKAGES_NPX_H

#include "validators/context.h"

/* The check `node-runner`: wants a package, and grants the registry, only if it would be downloaded. That is
 * each `--package`, or else the inner program, unless `--no-install` is given. */
check_function node_runner_check;

#endif
