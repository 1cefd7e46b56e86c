#include "exec/limits/watchdog.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/quote.h"
#include "base/wait_status.h"
#include "config/quantity.h"
#include "exec/limits/cgroup.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    RACING_MS = 2,   /* The shortest pause between polls, */
    NEAR_MS = 10,    /* the shortest while nothing grows, */
    FAR_MS = 100,    /* and the longest. */
    IDLE_FACTOR = 4, /* While nothing grows, a pause is also this many times as long as a poll. */
    /* How fast a command that was idle may start to take. */
    SUDDEN_BYTES_PER_MS = 4 << 20,
    SUDDEN_TASKS_PER_MS = 20,
};

bool stop_with(struct stop *stop, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stop->reason, sizeof stop->reason, format, arguments);
    va_end(arguments);
    stop->code = code;
    return true;
}

static const struct limits *limits_of(const struct watchdog *watchdog)
{
    return &watchdog->execution->config->limits;
}

static bool stop_for_memory(const struct watchdog *watchdog, uint64_t reached, struct stop *stop)
{
    return stop_with(stop, "limit.memory",
                     "stopped at %s of memory (limits.memory is %s); use fewer workers or less data at once",
                     quantity_size(reached).text, quantity_size(limits_of(watchdog)->memory).text);
}

static bool stop_for_processes(const struct watchdog *watchdog, uint64_t reached, struct stop *stop)
{
    return stop_with(stop, "limit.processes",
                     "stopped at %" PRIu64 " processes and threads (limits.processes is %" PRIu64
                     "); start fewer at once",
                     reached, limits_of(watchdog)->processes);
}

static bool stop_for_file_size(const struct watchdog *watchdog, struct stop *stop)
{
    const struct size_text most = quantity_size(limits_of(watchdog)->file_size);
    return stop_with(
        stop, "limit.file_size",
        "stopped when a file grew past %s (limits.file_size is %s); write less, or split the file", most.text,
        most.text);
}

static bool breaks_cgroup(const struct watchdog *watchdog, struct stop *stop)
{
    if (!watchdog->cgroup)
        return false;
    const struct cgroup_events events = cgroup_read_events(watchdog->cgroup);
    return (events.out_of_memory && stop_for_memory(watchdog, limits_of(watchdog)->memory, stop)) ||
           (events.out_of_processes && stop_for_processes(watchdog, limits_of(watchdog)->processes, stop));
}

static bool breaks_memory(const struct watchdog *watchdog, struct stop *stop)
{
    return watchdog->memory > limits_of(watchdog)->memory &&
           stop_for_memory(watchdog, watchdog->memory, stop);
}

static bool breaks_processes(const struct watchdog *watchdog, struct stop *stop)
{
    const uint64_t tasks = watchdog->scan.tasks;
    return tasks > limits_of(watchdog)->processes && stop_for_processes(watchdog, tasks, stop);
}

static bool breaks_disk(const struct watchdog *watchdog, struct stop *stop)
{
    ARENA_SCOPED(arena);
    const struct disk_watch *disk = disks_endangered(&watchdog->disks, watchdog->written);
    return disk &&
           stop_with(stop, "limit.disk",
                     "stopped with %s left on the disk (safesh keeps %s free); delete build output or "
                     "other files first. The disk holds %s",
                     quantity_size(disk->available).text, quantity_size(disk->reserve).text,
                     quote_visible(&arena, disk->path));
}

static bool breaks_written(const struct watchdog *watchdog, struct stop *stop)
{
    const uint64_t most = limits_of(watchdog)->written;
    return watchdog->written > most &&
           stop_with(stop, "limit.written", "stopped after writing %s (limits.written is %s); write less",
                     quantity_size(watchdog->written).text, quantity_size(most).text);
}

/* Spares the search for a cut file unless the command wrote a good part of one. */
static bool may_have_cut_file(const struct watchdog *watchdog, uint64_t written)
{
    return written >= watchdog->cut.size / 2;
}

static bool breaks_file_size(const struct watchdog *watchdog, struct stop *stop)
{
    return may_have_cut_file(watchdog, watchdog->scan.usage.sent) &&
           cut_file_is_open(watchdog->cut, &watchdog->scan) && stop_for_file_size(watchdog, stop);
}

static bool breaks_cpu(const struct watchdog *watchdog, struct stop *stop)
{
    const uint64_t used_ms = watchdog->scan.usage.cpu_ms, most = limits_of(watchdog)->cpu_seconds;
    return used_ms / MS_PER_SECOND >= most &&
           stop_with(stop, "limit.cpu_seconds",
                     "stopped after %.1f s of CPU time (limits.cpu_seconds is %" PRIu64
                     "); look for an endless loop, or do the work in smaller steps",
                     (double)used_ms / MS_PER_SECOND, most);
}

/* The most urgent first. */
static const struct {
    bool (*is_broken)(const struct watchdog *, struct stop *);
    enum urgency urgency;
} checks[] = {
    {breaks_cgroup, URGENCY_NOW}, {breaks_memory, URGENCY_NOW},   {breaks_processes, URGENCY_NOW},
    {breaks_disk, URGENCY_SOON},  {breaks_written, URGENCY_SOON}, {breaks_file_size, URGENCY_CALM},
    {breaks_cpu, URGENCY_CALM},
};

static enum urgency look(struct watchdog *watchdog, struct stop *stop)
{
    if (!processes_take(&watchdog->scan)) {
        stop_with(stop, "limit.unwatched", "stopped, since its use of the machine cannot be measured: %s",
                  strerror(errno));
        return URGENCY_NOW;
    }
    watchdog->memory = memory_meter_read(&watchdog->meter, &watchdog->scan, limits_of(watchdog)->memory);
    watchdog->written = disks_measure(&watchdog->disks, &watchdog->scan.usage);
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].is_broken(watchdog, stop))
            return checks[i].urgency;
    return URGENCY_NONE;
}

/* Where the kernel shares the CPU between sessions, a process's nice value counts only within its own. It
 * lets one session a tenth of a second be changed, hence the retries. */
static void lower_group(struct watchdog *watchdog)
{
    if (watchdog->group_lowered || watchdog->scan.processes.count < 2)
        return;
    char path[64], value[8];
    snprintf(path, sizeof path, "%s/autogroup", watchdog->scan.processes.items[1].folder);
    snprintf(value, sizeof value, "%d", COMMAND_NICE);
    FD_SCOPED fd = openat(watchdog->probes[PROBE_ROOT], path, O_WRONLY | O_CLOEXEC);
    watchdog->group_lowered = (fd >= 0 && fd_write_all(fd, value, strlen(value))) || errno != EAGAIN;
}

static uint64_t room_below(uint64_t limit, uint64_t amount)
{
    return limit - MIN(limit, amount);
}

struct approach {
    uint64_t room, taken, sudden_rate; /* `taken` is since the last poll. */
};

/* Half the time that is left at the present rate, and no longer than a sudden rush would take. */
static uint64_t pause_for(struct approach approach, uint64_t elapsed_ms, uint64_t shortest_idle_ms)
{
    const uint64_t idle = MAX(approach.room / approach.sudden_rate, shortest_idle_ms);
    if (approach.taken == 0)
        return idle;
    const double racing = (double)approach.room / (double)approach.taken * (double)elapsed_ms / 2;
    return racing < (double)idle ? MAX((uint64_t)racing, RACING_MS) : idle;
}

struct figures {
    uint64_t at_ms, memory, tasks, written;
};

static struct figures figures_of(const struct watchdog *watchdog)
{
    return (struct figures){clock_monotonic_ms(), watchdog->memory, watchdog->scan.tasks, watchdog->written};
}

static void plan_next_poll(struct watchdog *watchdog, struct figures before)
{
    const struct limits *limits = limits_of(watchdog);
    const struct figures now = figures_of(watchdog);
    const uint64_t room_to_write =
        MIN(room_below(limits->written, now.written), disks_room(&watchdog->disks));
    const struct approach approaches[] = {
        {room_below(limits->memory, now.memory), room_below(now.memory, before.memory), SUDDEN_BYTES_PER_MS},
        {room_below(limits->processes, now.tasks), room_below(now.tasks, before.tasks), SUDDEN_TASKS_PER_MS},
        {room_to_write, room_below(now.written, before.written), SUDDEN_BYTES_PER_MS},
    };
    const uint64_t shortest_idle = MAX(NEAR_MS, (now.at_ms - before.at_ms) * IDLE_FACTOR);
    uint64_t pause = FAR_MS;
    for (size_t i = 0; i < COUNT_OF(approaches); i++)
        pause = MIN(pause, pause_for(approaches[i], now.at_ms - watchdog->polled_ms, shortest_idle));
    watchdog->polled_ms = now.at_ms;
    watchdog->due_ms = now.at_ms + pause;
}

enum urgency watchdog_poll(struct watchdog *watchdog, struct stop *stop)
{
    const struct memory_callback *memory_callback = &watchdog->execution->memory_callback;
    const struct figures before = figures_of(watchdog);
    /* A count made while processes come and go can have something twice, so a second one must confirm it. */
    enum urgency urgency = look(watchdog, stop) ? look(watchdog, stop) : URGENCY_NONE;
    if (urgency != URGENCY_NOW && !watchdog->killed && memory_callback->check &&
        !memory_callback->check(memory_callback->context, watchdog->memory, stop))
        urgency = URGENCY_NOW;
    if (urgency == URGENCY_NOW) {
        processes_kill(&watchdog->scan);
        watchdog->killed = true;
    }
    watchdog->usage.peak_memory = MAX(watchdog->usage.peak_memory, watchdog->memory);
    lower_group(watchdog);
    plan_next_poll(watchdog, before);
    return urgency;
}

void watchdog_open(struct watchdog *watchdog, const struct execution *execution, pid_t bwrap)
{
    *watchdog = (struct watchdog){.execution = execution,
                                  .bwrap = bwrap,
                                  .scan = {.probes = watchdog->probes, .started = time(NULL)},
                                  .cut = {launch_spec_file_size(&execution->config->limits), time(NULL)},
                                  .polled_ms = clock_monotonic_ms(),
                                  .due_ms = UINT64_MAX};
}

void watchdog_add_probe(struct watchdog *watchdog, int fd, uint64_t launcher)
{
    watchdog->probes[watchdog->probe_count++] = fd;
    watchdog->scan.launcher = launcher;
    if (watchdog->probe_count < PROBE_COUNT)
        return;
    watchdog->cgroup = cgroup_enter(&watchdog->arena, "", limits_of(watchdog), watchdog->bwrap);
    watchdog->disks = disks_find(&watchdog->arena, watchdog->execution->view);
    watchdog->due_ms = 0;
}

/* A command can run into RLIMIT_NPROC and give up between two polls. Forks leave their children behind.
 * Threads leave only the count of pids used, which is far beyond what other work uses in so short a time. */
static bool broke_processes(const struct watchdog *watchdog, const struct launcher_report *report,
                            struct stop *stop)
{
    const uint64_t backstop = launch_spec_processes(limits_of(watchdog));
    if (report->left_running > limits_of(watchdog)->processes)
        return stop_for_processes(watchdog, report->left_running, stop);
    return watchdog->scan.tasks +
                   room_below(report->last_pid, MAX(watchdog->scan.last_pid, report->launcher)) >=
               backstop &&
           clock_monotonic_ms() - watchdog->polled_ms < MS_PER_SECOND &&
           stop_for_processes(watchdog, backstop, stop);
}

static bool broke_file_size(const struct watchdog *watchdog, const struct launcher_report *report,
                            struct stop *stop)
{
    return (report->status == STATUS_SIGNALLED + SIGXFSZ ||
            (may_have_cut_file(watchdog, MAX(watchdog->usage.written, report->sent)) &&
             cut_file_exists(watchdog->cut, watchdog->execution->view))) &&
           stop_for_file_size(watchdog, stop);
}

bool watchdog_conclude(struct watchdog *watchdog, const struct launcher_report *report, struct stop *stop)
{
    const struct process_scan *scan = &watchdog->scan;
    struct consumption *usage = &watchdog->usage;
    usage->peak_memory = MAX(usage->peak_memory, report->largest_process);
    usage->cpu_ms = MAX(scan->usage.cpu_ms, report->cpu_ms + scan->forgotten.cpu_ms);
    usage->written = MAX(watchdog->written, report->stored + scan->forgotten.stored);
    return breaks_cgroup(watchdog, stop) || broke_processes(watchdog, report, stop) ||
           broke_file_size(watchdog, report, stop);
}

void watchdog_close(struct watchdog *watchdog)
{
    for (size_t i = 0; i < watchdog->probe_count; i++)
        fd_close(&watchdog->probes[i]);
    if (watchdog->cgroup)
        cgroup_remove(watchdog->cgroup);
    arena_release(&watchdog->scan.arena);
    arena_release(&watchdog->meter.arena);
    arena_release(&watchdog->arena);
}
