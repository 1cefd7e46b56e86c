/* exec/limits/memory.h: how much memory a sandbox holds, counting each page once. */
#ifndef SAFESH_EXEC_LIMITS_MEMORY_H
#define SAFESH_EXEC_LIMITS_MEMORY_H

#include "exec/limits/processes.h"

/* Keeps the costly measurements from one poll to the next. A zeroed meter is ready. */
struct memory_meter {
    struct arena arena;
    VEC(ino_t) memfds;
    uint64_t memfd_bytes, memfd_due_ms,
        machine_shared;                    /* The last is the machine's when they were counted. */
    uint64_t exact, exact_due_ms, ceiling; /* Likewise, the plain sum when PSS was read. */
    uint64_t floor;                        /* The lower bound at the last poll. */
};

/* Gives more than `limit` only from a fresh measurement. */
uint64_t memory_meter_read(struct memory_meter *meter, const struct process_scan *scan, uint64_t limit);

#endif
