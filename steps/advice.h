/* steps/advice.h: turns a line refused for its syntax into single commands that mean the same.
 *
 * script.c parses the wider shell syntax into a tree, and walk.c interprets that tree without running
 * anything. It tracks the shell's state (variables, folder, `set -e`, $?) on every branch that success or
 * failure can lead to (branches.c). fields.c and expand.c expand each word in that state. builtins.c applies
 * `cd`, `export` and the like, and step.c writes every other command as a request, with the condition under
 * which to send it. A pipe becomes a file in /tmp, or the request's `head` or `tail`.
 *
 * If the branches disagree, or a value cannot be known beforehand, there are no steps and the reason says
 * why. None of this is trusted: each step is judged afresh when it is sent. It is judged here too, but only
 * to tell the agent which step would be held. */
#ifndef SAFESH_STEPS_ADVICE_H
#define SAFESH_STEPS_ADVICE_H

#include "gate/gate.h"

/* gate_judge, with the verdict's steps filled in and its reason reworded to match. The decision and the code
 * stay the gate's. Also false if a rule that a step needs is broken. */
MUST_CHECK bool advice_judge(struct arena *arena, const struct gate *gate, const struct request *request,
                             struct verdict *verdict, struct error *error);

#endif
