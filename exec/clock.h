/* exec/clock.h: the time that deadlines are kept in. */
#ifndef SAFESH_CLOCK_H
#define SAFESH_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { MS_PER_SECOND = 1000 };

static inline uint64_t clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * MS_PER_SECOND + (uint64_t)now.tv_nsec / 1000000;
}

#endif
