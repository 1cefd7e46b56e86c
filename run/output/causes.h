/* run/output/causes.h: tells from a program's error messages whether the sandbox was their cause. */
#ifndef SAFESH_RUN_OUTPUT_CAUSES_H
#define SAFESH_RUN_OUTPUT_CAUSES_H

#include "run/types.h"

/* One line that says why and what would work, or NULL if nothing in `output` points to the sandbox. */
const char *cause_explain(struct arena *arena, const struct session *session, const struct plan *plan,
                          const char *output, size_t length);

#endif
