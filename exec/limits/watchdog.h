/* exec/limits/watchdog.h: holds a command's whole process tree to its limits on memory, processes, CPU and
 * disk.
 *
 * rlimits count per process, and RLIMIT_AS breaks the JVM, wasm and ASan. Most users have no delegated
 * cgroup. So the supervisor polls, and each poll adds up what all the command's processes use. processes.c
 * counts tasks, CPU time and bytes written, from the sandbox's /proc. memory.c and segments.c count memory,
 * each page once. disk.c watches the free space of the filesystems that the command can write.
 *
 * Polls come sooner as a figure nears its limit, and a command is stopped only if two in a row agree.
 *
 * The kernel covers the time between polls: RLIMIT_NPROC and RLIMIT_FSIZE always, and a cgroup's memory.max
 * and pids.max where one is delegated (cgroup.c). watchdog_conclude finds out whether one of those ended the
 * command.
 *
 * If /proc cannot be read, the command is stopped. */
#ifndef SAFESH_EXEC_LIMITS_WATCHDOG_H
#define SAFESH_EXEC_LIMITS_WATCHDOG_H

#include "exec/execution.h"
#include "exec/limits/disk.h"
#include "exec/limits/memory.h"

#include <sys/types.h>

/* How soon a command that broke a limit must be gone. */
enum urgency { URGENCY_NONE, URGENCY_CALM, URGENCY_SOON, URGENCY_NOW };

struct watchdog {
    const struct execution *execution;
    pid_t bwrap;
    struct arena arena;
    int probes[PROBE_COUNT];
    size_t probe_count;
    const char *cgroup; /* Or NULL. */
    struct process_scan scan;
    struct memory_meter meter;
    struct disks disks;
    struct cut_file cut;
    bool group_lowered, killed;
    uint64_t memory, written; /* At the last poll. */
    uint64_t polled_ms;
    uint64_t due_ms; /* Of the next poll. Never, until the launcher has sent every probe. */
    struct consumption usage;
};

/* Fills `stop`, and is true. */
__attribute__((format(printf, 3, 4))) bool stop_with(struct stop *stop, const char *code, const char *format,
                                                     ...);

/* Makes no system call, so a command that ends before the launcher sends its probes pays nothing. */
void watchdog_open(struct watchdog *watchdog, const struct execution *execution, pid_t bwrap);
/* Takes the descriptor over. They come in the order of `enum probe`. */
void watchdog_add_probe(struct watchdog *watchdog, int fd, uint64_t launcher);
/* Fills `stop` unless it gives URGENCY_NONE. At URGENCY_NOW it has killed the processes that it knows of. */
enum urgency watchdog_poll(struct watchdog *watchdog, struct stop *stop);
/* After the command's end: completes `usage`. True, with `stop`, if the kernel had enforced a limit. */
bool watchdog_conclude(struct watchdog *watchdog, const struct launcher_report *report, struct stop *stop);
void watchdog_close(struct watchdog *watchdog);

#endif
