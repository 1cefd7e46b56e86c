/* steps/advice.h: turns a line refused for its spelling into steps that mean the same. */
#ifndef SAFESH_STEPS_ADVICE_H
#define SAFESH_STEPS_ADVICE_H

#include "gate/gate.h"

/* gate_judge, with the verdict's steps filled in and its reason reworded to match. The decision and the code
 * stay the gate's. Also false if a rule that a step needs is broken. */
MUST_CHECK bool advice_judge(struct arena *arena, const struct gate *gate, const struct request *request,
                             struct verdict *verdict, struct error *error);

#endif
