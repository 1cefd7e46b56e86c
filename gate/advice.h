/* gate/advice.h: turns a line refused for its spelling into steps that mean the same. */
#ifndef SAFESH_GATE_ADVICE_H
#define SAFESH_GATE_ADVICE_H

#include "gate/gate.h"

/* Fills in the verdict's steps, if there are any, and rewords its reason. Never changes the decision or the
 * code. False if a rule that a step needs is broken. */
MUST_CHECK bool advice_add(struct arena *arena, const struct gate *gate, const struct request *request,
                           struct verdict *verdict, struct error *error);

#endif
