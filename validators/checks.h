/* validators/checks.h: what a rule file cannot say. A rule calls one by name, with `check:`. */
#ifndef SAFESH_VALIDATORS_CHECKS_H
#define SAFESH_VALIDATORS_CHECKS_H

#include "rules/invocation.h"
#include "validators/inquiry.h"

/* Runs after the paths were judged, so `inquiry->cwd` is where the program will work. */
typedef void check_function(struct inquiry *inquiry, const struct invocation *invocation);

/* NULL for an unknown name. */
check_function *check_named(const char *name);

#endif
