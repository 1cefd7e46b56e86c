#include "base/clock.h"

#include <sys/param.h>

#define STAMP_FORMAT "%Y-%m-%dT%H:%M:%SZ"

uint64_t clock_file_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return clock_ns_of(now);
}

uint64_t clock_ns_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return clock_ns_of(now);
}

uint64_t clock_monotonic_ms(void)
{
    return read_ns(CLOCK_MONOTONIC) / NS_PER_MS;
}

uint64_t clock_monotonic_ns(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

uint64_t clock_epoch_ns(void)
{
    return read_ns(CLOCK_REALTIME);
}

bool clock_is_recent(struct timespec changed)
{
    enum { TICK_NS = 20 * NS_PER_MS };
    return clock_epoch_ns() < clock_ns_of(changed) + TICK_NS;
}

bool clock_has_passed(time_t then, uint64_t seconds)
{
    const time_t now = time(NULL);
    return then <= now && (uint64_t)(now - then) >= seconds;
}

const char *clock_stamp(struct arena *arena, time_t time)
{
    char stamp[32] = "";
    struct tm parts;
    if (gmtime_r(&time, &parts))
        strftime(stamp, sizeof stamp, STAMP_FORMAT, &parts);
    return arena_string(arena, stamp);
}

time_t clock_read_stamp(const char *stamp)
{
    struct tm parts = {0};
    const time_t time = strptime(stamp, STAMP_FORMAT, &parts) ? timegm(&parts) : 0;
    return MAX(time, 0);
}
