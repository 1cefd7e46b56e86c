/* base/progress.h: one line on stderr that shows how far a long job is. It appears only on a terminal, and
 * only once the job has taken a second. */
#ifndef SAFESH_BASE_PROGRESS_H
#define SAFESH_BASE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Start with `what`, and `total` if it is known. */
struct progress {
    const char *what;
    uint64_t done, total;
    uint64_t next_ms;
    bool shown;
};

/* Declares one whose line is erased when its scope ends. */
#define PROGRESS_SCOPED __attribute__((cleanup(progress_end))) struct progress

/* Counts one piece of work. Does nothing with NULL. Both leave errno as it was. */
void progress_step(struct progress *progress);
void progress_end(struct progress *progress);

#endif
