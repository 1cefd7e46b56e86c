#include "exec/limits/processes.h"

#include "base/file.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The words of /proc/PID/stat, counted from the state. */
enum {
    STAT_PARENT = 1,
    STAT_FLAGS = 6,
    STAT_FIRST_TIME = 11,
    STAT_LAST_TIME = 14,
    STAT_THREADS = 17,
    STAT_BORN = 19,
    STAT_SIZE = 20,
    STAT_RESIDENT = 21,
    STAT_STACK = 25,
    STAT_IGNORED_SIGNALS = 30,
};
enum { FLAG_NOT_EXECUTED = 0x40, LOADAVG_LAST_PID = 4, KIB = 1024, LOADED_KIB = 2048 };

const char *excerpt_read_fd(struct excerpt *excerpt, int fd)
{
    const ssize_t got = fd < 0 ? 0 : pread(fd, excerpt->text, sizeof excerpt->text - 1, 0);
    excerpt->text[got > 0 ? got : 0] = '\0';
    return excerpt->text;
}

static int open_in(int base, const char *folder, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return openat(base, path, flags | O_CLOEXEC);
}

const char *excerpt_read(struct excerpt *excerpt, int base, const char *folder, const char *name)
{
    FD_SCOPED fd = open_in(base, folder, name, O_RDONLY);
    return excerpt_read_fd(excerpt, fd);
}

uint64_t excerpt_number(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

uint64_t excerpt_word(const char *text, unsigned index)
{
    for (; index > 0; index--) {
        text += strspn(text, " ");
        text += strcspn(text, " ");
    }
    return strtoull(text, NULL, 10);
}

static DIR *open_folder(const struct process_scan *scan, const char *folder, const char *name)
{
    int fd = open_in(scan->probes[PROBE_ROOT], folder, name, O_RDONLY | O_DIRECTORY);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing)
        fd_close(&fd);
    return listing;
}

static const char *next_number(DIR *listing)
{
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (isdigit((unsigned char)*entry->d_name))
            return entry->d_name;
    return NULL;
}

static int compare_pids(const void *left, const void *right)
{
    const uint64_t a = ((const struct process *)left)->pid, b = ((const struct process *)right)->pid;
    return (a > b) - (a < b);
}

const struct process *processes_find(const struct process_scan *scan, uint64_t pid)
{
    return scan->processes.count == 0 ? NULL
                                      : bsearch(&(struct process){.pid = pid}, scan->processes.items,
                                                scan->processes.count, sizeof(struct process), compare_pids);
}

static const struct process *find_same(const struct process_scan *scan, const struct process *process)
{
    const struct process *found = processes_find(scan, process->pid);
    return found && found->born == process->born ? found : NULL;
}

/* Once its first thread has ended, a process shows its memory and descriptors only through the others. */
static const char *living_thread(struct process_scan *scan, const char *folder)
{
    DIR *threads = open_folder(scan, folder, "task");
    if (!threads)
        return folder;
    const char *second = next_number(threads) ? next_number(threads) : NULL;
    if (second)
        folder = arena_printf(&scan->arena, "proc/%s", second);
    closedir(threads);
    return folder;
}

static bool read_stat(struct process_scan *scan, struct process *process)
{
    struct excerpt excerpt;
    const char *name_end =
        strrchr(excerpt_read(&excerpt, scan->probes[PROBE_ROOT], process->folder, "stat"), ')');
    if (!name_end || !name_end[1])
        return false;
    const char *words = name_end + 2;
    uint64_t ticks = 0;
    for (unsigned i = STAT_FIRST_TIME; i <= STAT_LAST_TIME; i++)
        ticks += excerpt_word(words, i);
    process->usage.cpu_ms = ticks * 1000 / (uint64_t)sysconf(_SC_CLK_TCK);
    process->parent = excerpt_word(words, STAT_PARENT);
    process->born = excerpt_word(words, STAT_BORN);
    process->threads = excerpt_word(words, STAT_THREADS);
    process->stack = excerpt_word(words, STAT_STACK);
    process->size = excerpt_word(words, STAT_SIZE);
    process->resident = excerpt_word(words, STAT_RESIDENT);
    process->ignores_children = excerpt_word(words, STAT_IGNORED_SIGNALS) >> (SIGCHLD - 1) & 1;
    process->has_executed = !(excerpt_word(words, STAT_FLAGS) & FLAG_NOT_EXECUTED);
    process->may_be_in_vfork = *words == 'D' || process->threads > 1;
    if (*words == 'Z' && process->threads > 1)
        process->folder = living_thread(scan, process->folder);
    return true;
}

/* A zombie hides these figures, so its last ones stand until its parent takes them over. */
static void read_io(const struct process_scan *scan, const struct process *before, struct process *process)
{
    struct excerpt excerpt;
    const char *text = process->pid == scan->launcher
                           ? excerpt_read_fd(&excerpt, scan->probes[PROBE_IO])
                           : excerpt_read(&excerpt, scan->probes[PROBE_ROOT], process->folder, "io");
    const bool hidden = !*text && before;
    process->usage.stored = hidden ? before->usage.stored : excerpt_number(text, "\nwrite_bytes:");
    process->usage.sent = hidden ? before->usage.sent : excerpt_number(text, "\nwchar:");
}

/* Between vfork and exec, a child shows all its parent's memory as its own, even in PSS. */
static bool borrows_memory(const struct process_scan *scan, const struct process *process)
{
    const struct process *parent = process->has_executed ? NULL : processes_find(scan, process->parent);
    return parent && parent->may_be_in_vfork && parent->size == process->size &&
           parent->resident == process->resident;
}

static uint64_t fresh_bytes(const struct process_scan *scan, const struct process *process)
{
    if (process->has_executed)
        return process->own;
    const struct process *parent = processes_find(scan, process->parent);
    if (!parent || !parent->most_owned || !parent->stack || parent->stack != process->stack)
        return 0;
    return process->own - MIN(process->own, parent->most_owned);
}

/* Mapped files are left out: the kernel can take those pages back. */
static void read_memory(const struct process_scan *scan, struct process *process)
{
    struct excerpt excerpt;
    const char *text = excerpt_read(&excerpt, scan->probes[PROBE_ROOT], process->folder, "status");
    process->own = (excerpt_number(text, "\nRssAnon:") + excerpt_number(text, "\nVmSwap:")) * KIB;
    process->shared = excerpt_number(text, "\nRssShmem:") * KIB;
    /* The peak includes mapped files, of which the program and its C library were there from the start. */
    const uint64_t peak = excerpt_number(text, "\nVmHWM:") + excerpt_number(text, "\nVmSwap:");
    const uint64_t loaded = MIN(excerpt_number(text, "\nRssFile:"), LOADED_KIB);
    process->most_owned = (peak - MIN(peak, loaded)) * KIB;
    process->fresh = fresh_bytes(scan, process);
}

static void add_usage(struct process_usage *sum, const struct process_usage *more)
{
    sum->cpu_ms += more->cpu_ms;
    sum->stored += more->stored;
    sum->sent += more->sent;
}

/* No process leaves the launcher's tree, so one that was in it still is. A loop of parents, which reused pids
 * could show, is not followed for ever. */
static bool is_own(const struct process_scan *everyone, const struct process_scan *last,
                   const struct process *process)
{
    for (size_t steps = 0; process && steps < everyone->processes.count; steps++) {
        if (process->pid == last->launcher || process->parent == last->launcher || find_same(last, process))
            return true;
        process = processes_find(everyone, process->parent);
    }
    return false;
}

static void count_process(struct process_scan *scan, const struct process_scan *last, struct process process)
{
    read_io(scan, find_same(last, &process), &process);
    if (process.pid != scan->launcher) {
        scan->tasks += process.threads;
        if (!borrows_memory(scan, &process))
            read_memory(scan, &process);
    }
    add_usage(&scan->usage, &process.usage);
    VEC_PUSH(&scan->arena, &scan->processes, process);
}

static void count_forgotten(struct process_scan *scan, const struct process_scan *last)
{
    VEC_EACH (process, &last->processes) {
        const struct process *parent = processes_find(last, process->parent);
        if (parent && parent->ignores_children && find_same(scan, parent) && !find_same(scan, process))
            add_usage(&scan->forgotten, &process->usage);
    }
    add_usage(&scan->usage, &scan->forgotten);
}

uint64_t processes_last_pid(int base, const char *proc)
{
    struct excerpt excerpt;
    return excerpt_word(excerpt_read(&excerpt, base, proc, "loadavg"), LOADAVG_LAST_PID);
}

bool processes_take(struct process_scan *scan)
{
    DIR *listing = open_folder(scan, "proc", ".");
    if (!listing)
        return false;
    struct process_scan last = *scan;
    *scan = (struct process_scan){.probes = last.probes,
                                  .launcher = last.launcher,
                                  .started = last.started,
                                  .forgotten = last.forgotten,
                                  .last_pid = processes_last_pid(last.probes[PROBE_ROOT], "proc")};
    struct process_scan everyone = {0};
    for (const char *pid; (pid = next_number(listing));) {
        struct process process = {.pid = excerpt_word(pid, 0),
                                  .folder = arena_printf(&scan->arena, "proc/%s", pid)};
        if (read_stat(scan, &process))
            VEC_PUSH(&scan->arena, &everyone.processes, process);
    }
    closedir(listing);
    VEC_EACH (process, &everyone.processes)
        if (is_own(&everyone, &last, process))
            count_process(scan, &last, *process);
    count_forgotten(scan, &last);
    arena_release(&last.arena);
    return true;
}

void processes_kill(const struct process_scan *scan)
{
    VEC_EACH (process, &scan->processes) {
        FD_SCOPED fd = open_in(scan->probes[PROBE_ROOT], process->folder, ".", O_RDONLY);
        if (process->pid != scan->launcher)
            syscall(SYS_pidfd_send_signal, fd, SIGKILL, NULL, 0);
    }
}

void processes_each_descriptor(const struct process_scan *scan,
                               void (*visit)(void *context, int folder, const char *name), void *context)
{
    VEC_EACH (process, &scan->processes) {
        DIR *listing = process->pid == scan->launcher ? NULL : open_folder(scan, process->folder, "fd");
        if (!listing)
            continue;
        for (const char *name; (name = next_number(listing));)
            visit(context, dirfd(listing), name);
        closedir(listing);
    }
}
