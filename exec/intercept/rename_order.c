#include "exec/intercept/rename_order.h"

#include "base/clock.h"
#include "base/file.h"
#include "exec/intercept/caller.h"
#include "exec/sandbox/seccomp.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A thread that has had the processor for WORK_NS is past its call. */
enum { WORK_NS = 1000000, PAUSE_NS = 20000, TIMEOUT_MS = 2000 };

struct line {
    char text[512];
};

/* Empty if the thread is gone. */
static struct line read_entry(pid_t thread, const char *name)
{
    struct line line = {0};
    FD_SCOPED fd = open(caller_entry(thread, name).text, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && read(fd, line.text, sizeof line.text - 1) > 0 ? line : (struct line){0};
}

static uint64_t cpu_time_of(pid_t thread)
{
    return strtoull(read_entry(thread, "schedstat").text, NULL, 10);
}

/* An answer wakes its thread at once. So one that sleeps has moved on, unless it waits for a disk or a lock
 * in that very call. `waits` has the states in which it may: D, and S for a FIFO, a lease or FUSE. */
static bool may_be_in_call(const struct pending_call *pending, const char *waits)
{
    const struct line status = read_entry(pending->thread, "stat");
    const char *name_end = strrchr(status.text, ')');
    if (!name_end || !strchr(waits, name_end[2]))
        return name_end && name_end[2] == 'R';
    const struct line call = read_entry(pending->thread, "syscall");
    return starts_with(call.text, "running") || strtol(call.text, NULL, 10) == pending->number;
}

/* False if the time ran out. */
static bool wait_for(const struct pending_call *pending)
{
    if (!may_be_in_call(pending, "D"))
        return true;
    const uint64_t enough = cpu_time_of(pending->thread) + WORK_NS,
                   deadline = clock_monotonic_ms() + TIMEOUT_MS;
    do
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    while (may_be_in_call(pending, "D") && cpu_time_of(pending->thread) < enough &&
           clock_monotonic_ms() < deadline);
    return clock_monotonic_ms() < deadline;
}

static bool reroutes(const struct seccomp_data *data)
{
    const struct call *call = filter_find_call(data);
    return call && (call->kind == CALL_RENAME || call->kind == CALL_SYMLINK || call->kind == CALL_LINK);
}

void rename_order_wait(struct rename_order *rename_order, const struct seccomp_notif *notice)
{
    const struct pending_call next = {(pid_t)notice->pid, notice->data.nr, reroutes(&notice->data)};
    size_t kept = 0;
    for (size_t i = 0; i < rename_order->count; i++) {
        const struct pending_call pending = rename_order->items[i];
        if (pending.thread == next.thread)
            continue;
        if (next.reroutes || pending.reroutes || (i == 0 && rename_order->count == RENAME_ORDER_MAX))
            wait_for(&pending);
        else
            rename_order->items[kept++] = pending;
    }
    rename_order->items[kept] = next;
    rename_order->count = kept + 1;
}

bool rename_order_drain(struct rename_order *rename_order)
{
    while (rename_order->count)
        if (!wait_for(&rename_order->items[--rename_order->count]))
            return false;
    return true;
}

bool rename_order_is_idle(struct rename_order *rename_order)
{
    while (rename_order->count && !may_be_in_call(&rename_order->items[rename_order->count - 1], "DS"))
        rename_order->count--;
    return !rename_order->count;
}
