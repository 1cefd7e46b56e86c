/* base/clock.h: the time, and how stored files write it. */
#ifndef SAFESH_BASE_CLOCK_H
#define SAFESH_BASE_CLOCK_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum {
    MS_PER_SECOND = 1000,
    NS_PER_MS = 1000 * 1000,
    NS_PER_SECOND = 1000 * NS_PER_MS,
    SECONDS_PER_DAY = 24 * 60 * 60
};

/* For measuring how long something takes. */
uint64_t clock_monotonic_ms(void);
uint64_t clock_monotonic_ns(void);
uint64_t clock_epoch_ns(void);
/* No file that changes from now on gets an earlier ctime. */
uint64_t clock_file_ns(void);
uint64_t clock_ns_of(struct timespec time);
/* Whether `then` was `seconds` ago or more. A time in the future is not. */
bool clock_has_passed(time_t then, uint64_t seconds);
/* Whether a file with this ctime could change again and keep it, within one tick of the filesystem's clock.
 */
bool clock_is_recent(struct timespec changed);

/* In UTC, as in 2030-01-31T23:59:59Z. */
const char *clock_stamp(struct arena *arena, time_t time);
/* 0 unless `stamp` starts with one. */
time_t clock_read_stamp(const char *stamp);

#endif
