/* run/run.h: takes one request from verdict to result. Prints nothing: its caller supplies the sinks. */
#ifndef SAFESH_RUN_RUN_H
#define SAFESH_RUN_RUN_H

#include "run/session.h"

/* False if safesh could not work, and then nothing ran. A refusal is a result, not a failure. */
MUST_CHECK bool run_request(struct arena *arena, struct run *run, struct error *error);
/* A built-in command that the user gave, which no gate judges. One that changes anything is logged, as the
 * request's `command`. */
MUST_CHECK bool run_for_user(struct arena *arena, struct run *run, const struct builtin_call *call,
                             struct error *error);
int run_status(const struct run *run);

#endif
