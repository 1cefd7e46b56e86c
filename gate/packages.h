/* gate/packages.h: decides on the packages that a command wants, and pins those that were just reviewed. */
#ifndef SAFESH_GATE_PACKAGES_H
#define SAFESH_GATE_PACKAGES_H

#include "gate/gate.h"

enum { PACKAGES_MAX = 5000 };

/* May raise the finding, list the verdict's packages, and change its plan's argv. */
void packages_judge(struct check_context *context, const struct packages *discovered,
                    struct verdict *verdict);

#endif
