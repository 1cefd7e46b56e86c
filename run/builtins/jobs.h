/* run/builtins/jobs.h: a job's part of `safesh show`. */
#ifndef SAFESH_RUN_BUILTINS_JOBS_H
#define SAFESH_RUN_BUILTINS_JOBS_H

#include "run/builtins/reply.h"

/* Gives `record` a member `job` if request `id` is one: its state, and as much output as the call asks for.
 */
MUST_CHECK bool jobs_describe(const struct reply *reply, const char *id, cJSON *record, struct error *error);
/* Prints that member, if it is there. */
void jobs_print(const struct reply *reply, const cJSON *record);

#endif
