#include "base/progress.h"

#include "base/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_MS = 1000, EVERY_MS = 200 };

#define ERASE_LINE "\r\033[K"

static void show(struct progress *progress)
{
    if (progress->total)
        dprintf(STDERR_FILENO, ERASE_LINE "safesh: %s: %" PRIu64 "%%", progress->what,
                progress->done * 100 / progress->total);
    else
        dprintf(STDERR_FILENO, ERASE_LINE "safesh: %s: %" PRIu64, progress->what, progress->done);
    progress->shown = true;
}

void progress_step(struct progress *progress)
{
    if (!progress)
        return;
    const int cause = errno;
    const uint64_t now = clock_monotonic_ms();
    progress->done++;
    if (!progress->next_ms) {
        progress->next_ms = isatty(STDERR_FILENO) ? now + FIRST_MS : UINT64_MAX;
    } else if (now >= progress->next_ms) {
        show(progress);
        progress->next_ms = now + EVERY_MS;
    }
    errno = cause;
}

void progress_end(struct progress *progress)
{
    const int cause = errno;
    if (progress->shown)
        dprintf(STDERR_FILENO, ERASE_LINE);
    errno = cause;
}
