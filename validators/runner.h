/* validators/runner.h: whether npx and its like find their program in the project, or would download it. */
#ifndef SAFESH_VALIDATORS_RUNNER_H
#define SAFESH_VALIDATORS_RUNNER_H

#include "validators/checks.h"

/* The check `node-runner`: wants a package, and grants the registry, only if it would be downloaded. That is
 * each `--package`, or else the inner program, unless `--no-install` is given. */
check_function node_runner_check;

#endif
