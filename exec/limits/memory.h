/* exec/limits/memory.h: how much memory a sandbox holds, counting each page once. */
#ifndef SAFESH_EXEC_LIMITS_MEMORY_H
#define SAFESH_EXEC_LIMITS_MEMORY_H

#include "exec/limits/processes.h"

/* Keeps the costly measurements from one poll to the next. A zeroed meter is ready. */
struct memory_meter {
    struct arena arena;
    VEC(ino_t) memfds;
    uint64_t memfd_bytes, memfd_due_ms;
    uint64_t machine_shared; /* The machine's shared memory when the memfds were counted. */
    uint64_t exact, exact_due_ms;
    uint64_t ceiling; /* The upper bound when PSS was last read. */
    uint64_t floor;   /* The lower bound at the last poll. */
};

/* Gives more than `limit` only from a fresh measurement. */
uint64_t memory_meter_read(struct memory_meter *meter, const struct process_scan *scan, uint64_t limit);

#endif
