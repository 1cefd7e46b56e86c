/* run/job.h: starts a request as a background job, under a supervisor of its own. */
#ifndef SAFESH_RUN_JOB_H
#define SAFESH_RUN_JOB_H

#include "run/run.h"

/* Like run_request, for a request that may ask for a job in either spelling. The caller has one thread. */
MUST_CHECK bool job_submit(struct arena *arena, struct run *run, struct error *error);
/* Whether the run left a job behind, and so has no outcome yet. */
bool job_was_started(const struct run *run);

/* Whether the supervisor, a pidfd, has ended within that time. */
bool job_await(int supervisor, int milliseconds);
/* Removes the jobs that ended `seconds` ago (0 for undo.keep_days), and counts them. */
uint64_t job_expire(const struct session *session, uint64_t seconds);

#endif
