/* store/jobs.h: a workspace's background jobs: a record, a lock that the supervisor holds, and output. */
#ifndef SAFESH_STORE_JOBS_H
#define SAFESH_STORE_JOBS_H

#include "base/json.h"
#include "base/text.h"

enum { JOBS_OUTPUT_BYTES = 1 << 20 }; /* What can be read back. The file holds at most twice as much. */

/* Lost: its supervisor was killed, so nobody recorded an end. */
enum job_state { JOB_LOST, JOB_RUNNING, JOB_ENDED, JOB_STOPPED };

struct job {
    const char *id;
    enum job_state state;
    cJSON *record; /* What jobs_write stored, with `state` by name. */
};

struct jobs {
    VEC_FIELDS(struct job);
};

/* The supervisor's side. `state` is the workspace's state folder, here and below. */
struct job_output {
    const char *path;
    int fd;
    size_t length;
};

/* The job counts as running until this process ends. */
MUST_CHECK bool jobs_claim(struct arena *arena, const char *state, const char *id, struct job_output *output,
                           struct error *error);
/* A record with `exit` is that of a job that has ended. */
MUST_CHECK bool jobs_write(const char *state, const char *id, const cJSON *record, struct error *error);
MUST_CHECK bool jobs_add_output(struct job_output *output, const char *bytes, size_t length);

/* Everyone else's side. errno is ENOENT if there is no such job. */
MUST_CHECK bool jobs_read(struct arena *arena, const char *state, const char *id, struct job *job,
                          struct error *error);
/* Oldest first. */
MUST_CHECK bool jobs_list(struct arena *arena, const char *state, struct jobs *jobs, struct error *error);
/* Before each command. Fails if another job runs whose processes the command would not see, because one of
 * the two has pids of its own. */
MUST_CHECK bool jobs_check_pids(const char *state, bool shares_pids, struct error *error);
/* The newest output. `cut` says that there was more before it. */
MUST_CHECK bool jobs_read_output(const char *state, const char *id, struct text *output, bool *cut,
                                 struct error *error);
/* A pidfd of the job's supervisor. Negative on failure, with ESRCH if it is gone. */
MUST_CHECK int jobs_open_supervisor(const char *state, const char *id);
/* Makes the job's end count as JOB_STOPPED. */
MUST_CHECK bool jobs_mark_stopped(const char *state, const char *id, struct error *error);
/* Removes the jobs that ended `seconds` ago or more, and counts them. */
uint64_t jobs_expire(const char *state, uint64_t seconds);

#endif
