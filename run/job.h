/* run/job.h: starts a request as a background job, under a supervisor of its own. */
#ifndef SAFESH_RUN_JOB_H
#define SAFESH_RUN_JOB_H

#include "run/run.h"

/* Like run_request, for a request that may ask for a job in either spelling. The caller has one thread. */
MUST_CHECK bool job_submit(struct arena *arena, struct run *run, struct error *error);

#endif
