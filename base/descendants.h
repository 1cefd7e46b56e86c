/* base/descendants.h: the processes below one, as /proc shows them. */
#ifndef SAFESH_BASE_DESCENDANTS_H
#define SAFESH_BASE_DESCENDANTS_H

#include "base/vec.h"

#include <stdint.h>
#include <sys/types.h>

struct pids {
    VEC_FIELDS(pid_t);
};

/* Parents come before their children. /proc can skip a process while its siblings come and go. */
struct pids descendants_list(struct arena *arena, pid_t root);

/* These two are for a subreaper or a process 1, whose tree no process can leave. */
/* Sends a signal to each, and wakes those that are stopped. */
void descendants_signal(int number);
/* Kills and reaps them all. Gives how many were alive. */
uint64_t descendants_end(void);

#endif
