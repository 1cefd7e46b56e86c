/* exec/limits/processes.h: counts what a sandbox's processes use, through the sandbox's own /proc. */
#ifndef SAFESH_EXEC_LIMITS_PROCESSES_H
#define SAFESH_EXEC_LIMITS_PROCESSES_H

#include "base/vec.h"
#include "exec/sandbox/protocol.h"

#include <stdint.h>
#include <sys/stat.h>

struct process_usage {
    uint64_t cpu_ms;
    uint64_t stored; /* Bytes bound for a disk. */
    uint64_t sent;   /* Bytes given to write(), whether for a file, a pipe or a socket. */
};

struct process {
    uint64_t pid, parent, born, threads;
    const char *folder;         /* From the sandbox's root. */
    struct process_usage usage; /* With that of the children it has waited for. */
    uint64_t own, shared;       /* Bytes of memory. What it shares with its forks is in `own` in full. */
    uint64_t fresh;             /* The part of `own` that it cannot have inherited. */
    uint64_t most_owned;        /* At any time so far. */
    uint64_t stack;             /* Its address, which a fork keeps and an exec changes. */
    uint64_t size, resident;    /* Only to tell whether two have one address space. */
    bool ignores_children, may_be_in_vfork, has_executed;
};

struct process_scan {
    struct arena arena;
    const int *probes; /* See exec/sandbox/protocol.h. */
    /* Its pid. Only it and its descendants are counted: other commands show in /proc too. */
    uint64_t launcher;
    time_t started;
    VEC(struct process) processes; /* By pid. */
    uint64_t tasks;                /* Processes and threads, without the launcher. */
    uint64_t last_pid;
    struct process_usage usage; /* Of all, living or not. */
    /* Of those that nobody waited for, which the kernel adds to no parent's. */
    struct process_usage forgotten;
};

/* Replaces the last scan. Begin with a zeroed one that has `probes`, `launcher` and `started`. False if /proc
 * cannot be read. */
MUST_CHECK bool processes_take(struct process_scan *scan);
/* NULL unless it is one of the command's. */
const struct process *processes_find(const struct process_scan *scan, uint64_t pid);
/* The pid that the reader's own namespace gave out last. */
uint64_t processes_last_pid(int base, const char *proc);
/* Kills every process counted but the launcher, without waiting for the launcher to get a CPU. */
void processes_kill(const struct process_scan *scan);
/* Calls `visit` with each descriptor that a process has open: a link called `name` in `folder`. */
void processes_each_descriptor(const struct process_scan *scan,
                               void (*visit)(void *context, int folder, const char *name), void *context);

/* The start of a kernel file, or "" if it cannot be read, as when its process is gone. */
struct excerpt {
    char text[4096];
};
const char *excerpt_read(struct excerpt *excerpt, int base, const char *folder, const char *name);
const char *excerpt_read_fd(struct excerpt *excerpt, int fd);
/* The number after `label`, or 0. */
uint64_t excerpt_number(const char *text, const char *label);
/* The number in the word at `index`, counted from 0, or 0. */
uint64_t excerpt_word(const char *text, unsigned index);

#endif
