/* exec/limits/disk.h: what a command does to the filesystems that it can write on. */
#ifndef SAFESH_EXEC_LIMITS_DISK_H
#define SAFESH_EXEC_LIMITS_DISK_H

#include "exec/limits/processes.h"
#include "view/view.h"

struct disk_watch {
    const char *path;
    dev_t device;
    bool in_memory; /* A tmpfs: the kernel does not count what is written there. */
    uint64_t available, reserve, first_available;
    uint64_t marked_available, marked_written; /* When it last had room, or gained some. */
};

struct disks {
    VEC_FIELDS(struct disk_watch);
};

struct disks disks_find(struct arena *arena, const struct view *view);
/* Looks at each again. Gives the bytes that the command has written to them all. */
uint64_t disks_measure(struct disks *disks, const struct process_usage *usage);
/* The first that is below its reserve and that the command goes on filling, or NULL. */
const struct disk_watch *disks_endangered(const struct disks *disks, uint64_t written);
/* The least that any has above its reserve. */
uint64_t disks_room(const struct disks *disks);

/* Whether fallocate may give that range of the file its blocks. If not, errno is the call's answer. */
MUST_CHECK bool disk_may_allocate(const char *path, uint64_t offset, uint64_t length, struct error *error);

/* A write that RLIMIT_FSIZE cuts short leaves a file of exactly that size, whatever becomes of the signal. */
struct cut_file {
    uint64_t size;
    time_t since;
};
bool cut_file_is_open(struct cut_file cut, const struct process_scan *scan);
/* Walks every writable folder. */
bool cut_file_exists(struct cut_file cut, const struct view *view);

#endif
