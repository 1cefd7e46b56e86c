/* gate/checks.h: what a rule file cannot say. A rule calls one by name, with `check:`. */
#ifndef SAFESH_GATE_CHECKS_H
#define SAFESH_GATE_CHECKS_H

#include "validators/context.h"

/* NULL for an unknown name. */
check_function *check_named(const char *name);

#endif
