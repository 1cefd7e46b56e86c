/* Memory is what processes hold, and "objects" that need no process to map them: files in /dev and /dev/shm,
 * System V segments and memfds. */
#include "exec/limits/memory.h"

#include "base/clock.h"
#include "base/file.h"
#include "exec/limits/segments.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    KIB = 1024,
    NOTABLE_BYTES = 4 << 20,
    SMALL_DOUBT_BYTES = 16 << 20,
    NOTABLE_SHARE = 16,
    REST_FACTOR = 50, /* With no sign of change, a costly measurement waits this many times its own length, */
    REST_MS = 250,    /* and this much more. */
    MAPPING_INODE = 4, /* A column of /proc/PID/smaps. */
};

static uint64_t due_after(uint64_t began_ms)
{
    const uint64_t now = clock_monotonic_ms();
    return now + (now - began_ms) * REST_FACTOR + REST_MS;
}

static struct strings lines_of(struct arena *arena, int fd)
{
    struct text text = {.arena = arena};
    if (lseek(fd, 0, SEEK_SET) != 0 || !fd_read_all(fd, SIZE_MAX, &text))
        return (struct strings){0};
    return strings_split(arena, text_string(&text), "\n");
}

/* /dev/shm is a folder of this tmpfs. An empty file costs the kernel about a kibibyte. */
static uint64_t tmpfs_bytes(const struct process_scan *scan)
{
    FD_SCOPED folder = openat(scan->probes[PROBE_ROOT], "dev", O_PATH | O_CLOEXEC);
    struct statvfs status;
    if (fstatvfs(folder, &status) != 0)
        return 0;
    return (status.f_blocks - status.f_bfree) * status.f_frsize + (status.f_files - status.f_ffree) * KIB;
}

static bool has_memfd(const struct memory_meter *meter, uint64_t inode)
{
    VEC_EACH (each, &meter->memfds)
        if (*each == inode)
            return true;
    return false;
}

static void count_memfd(void *context, int folder, const char *name)
{
    struct memory_meter *meter = context;
    char target[sizeof "/memfd:"] = "";
    struct stat status;
    if (readlinkat(folder, name, target, sizeof target - 1) < 0 || !equals(target, "/memfd:") ||
        fstatat(folder, name, &status, 0) != 0 || has_memfd(meter, status.st_ino))
        return;
    VEC_PUSH(&meter->arena, &meter->memfds, status.st_ino);
    meter->memfd_bytes += (uint64_t)status.st_blocks * DEV_BSIZE;
}

/* Finding them takes a look at every descriptor, but none can grow unless the machine's shared memory does.
 */
static uint64_t memfd_bytes(struct memory_meter *meter, const struct process_scan *scan)
{
    struct sysinfo machine = {0};
    sysinfo(&machine);
    const uint64_t shared = (uint64_t)machine.sharedram * machine.mem_unit, now = clock_monotonic_ms();
    const uint64_t change = MAX(shared, meter->machine_shared) - MIN(shared, meter->machine_shared);
    if (change < NOTABLE_BYTES && now < meter->memfd_due_ms)
        return meter->memfd_bytes;
    arena_release(&meter->arena);
    memset(&meter->memfds, 0, sizeof meter->memfds);
    meter->memfd_bytes = 0;
    processes_each_descriptor(scan, count_memfd, meter);
    meter->machine_shared = shared;
    meter->memfd_due_ms = due_after(now);
    return meter->memfd_bytes;
}

static bool maps_object(const struct memory_meter *meter, const char *heading)
{
    const char *path = strchr(heading, '/');
    if (!path || heading[strcspn(heading, " ") + strlen(" rwx")] != 's')
        return false;
    if (starts_with(path, "/memfd:"))
        return has_memfd(meter, excerpt_word(heading, MAPPING_INODE));
    return starts_with(path, "/SYSV") || (starts_with(path, "/dev/") && !starts_with(path, "/dev/zero "));
}

/* The part of a process's PSS that is counted already, as objects. */
static uint64_t mapped_object_bytes(const struct memory_meter *meter, int root, const struct process *process)
{
    ARENA_SCOPED(arena);
    FD_SCOPED fd = openat(root, arena_printf(&arena, "%s/smaps", process->folder), O_RDONLY | O_CLOEXEC);
    const struct strings lines = lines_of(&arena, fd);
    uint64_t bytes = 0;
    bool counted = false;
    VEC_EACH (line, &lines) {
        if ((*line)[strspn(*line, "0123456789abcdef")] == '-')
            counted = maps_object(meter, *line);
        else if (counted && starts_with(*line, "Pss:"))
            bytes += excerpt_word(*line, 1) * KIB;
    }
    return bytes;
}

static uint64_t proportional_bytes(const struct memory_meter *meter, int root, const struct process *process)
{
    struct excerpt excerpt;
    const char *text = excerpt_read(&excerpt, root, process->folder, "smaps_rollup");
    const uint64_t own = (excerpt_number(text, "\nPss_Anon:") + excerpt_number(text, "\nSwapPss:")) * KIB;
    const uint64_t shared = excerpt_number(text, "\nPss_Shmem:") * KIB;
    const uint64_t counted = shared ? mapped_object_bytes(meter, root, process) : 0;
    return own + shared - MIN(shared, counted);
}

static void measure_exactly(struct memory_meter *meter, const struct process_scan *scan, uint64_t objects)
{
    const uint64_t began = clock_monotonic_ms();
    meter->exact = objects;
    VEC_EACH (process, &scan->processes)
        if (process->own || process->shared)
            meter->exact += proportional_bytes(meter, scan->probes[PROBE_ROOT], process);
    meter->exact_due_ms = due_after(began);
}

struct memory_bounds {
    uint64_t least, most;
};

static struct memory_bounds bounds_of(const struct process_scan *scan, uint64_t objects)
{
    uint64_t largest = 0, fresh = 0, shared = objects, most = objects;
    VEC_EACH (process, &scan->processes) {
        largest = MAX(largest, process->own);
        fresh += process->fresh;
        shared = MAX(shared, process->shared);
        most += process->own + process->shared;
    }
    return (struct memory_bounds){MAX(largest, fresh) + shared, most};
}

/* PSS walks every page and waits for each process's lock, while a hog runs on. So it is read only when the
 * bounds leave doubt, and not while the lower one is about to settle it. */
uint64_t memory_meter_read(struct memory_meter *meter, const struct process_scan *scan, uint64_t limit)
{
    const uint64_t objects = tmpfs_bytes(scan) + segments_bytes(scan) + memfd_bytes(meter, scan);
    const struct memory_bounds now = bounds_of(scan, objects);
    const uint64_t doubt = now.most - now.least;
    const bool rising = now.least > meter->floor;
    meter->floor = now.least;
    if (now.least > limit || (doubt < NOTABLE_BYTES && now.most <= limit) ||
        (doubt < SMALL_DOUBT_BYTES && rising))
        return now.least;
    const bool has_grown = now.most > meter->ceiling + MAX(NOTABLE_BYTES, meter->ceiling / NOTABLE_SHARE);
    if (now.most > limit || has_grown || clock_monotonic_ms() >= meter->exact_due_ms) {
        measure_exactly(meter, scan, objects);
        meter->ceiling = now.most;
    }
    return MAX(now.least, MIN(meter->exact, now.most));
}
