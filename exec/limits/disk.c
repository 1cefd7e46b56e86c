#include "exec/limits/disk.h"

#include "config/quantity.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/magic.h>
#include <sys/param.h>
#include <sys/vfs.h>

enum {
    RESERVE_BYTES = 512 << 20,
    RESERVE_SHARE = 20, /* Of a small disk. */
    /* Below the reserve a command may still take a little, so that a commit or a clean-up works. */
    ALLOWANCE_BYTES = 16 << 20,
    ALLOWANCE_SHARE = 4,
};

static bool is_writable(const struct region *region)
{
    return !region->link && (region->place == PLACE_SCRATCH || region->place == PLACE_WRITE_GRANT ||
                             region->place == PLACE_WORKSPACE || region->place == PLACE_GIT);
}

static bool has_device(const struct disks *disks, dev_t device)
{
    VEC_EACH (disk, disks)
        if (disk->device == device)
            return true;
    return false;
}

static uint64_t available_of(const struct statfs *status)
{
    return status->f_bavail * (uint64_t)status->f_frsize;
}

static uint64_t reserve_of(const struct statfs *status)
{
    return MIN(RESERVE_BYTES, status->f_blocks * (uint64_t)status->f_frsize / RESERVE_SHARE);
}

struct disks disks_find(struct arena *arena, const struct view *view)
{
    struct disks disks = {0};
    VEC_EACH (region, &view->regions) {
        struct stat file;
        struct statfs status;
        if (!is_writable(region) || stat(region->host, &file) != 0 || has_device(&disks, file.st_dev) ||
            statfs(region->host, &status) != 0 || status.f_blocks == 0)
            continue;
        VEC_PUSH(arena, &disks,
                 (struct disk_watch){.path = region->host,
                                     .device = file.st_dev,
                                     .in_memory = status.f_type == TMPFS_MAGIC,
                                     .reserve = reserve_of(&status),
                                     .first_available = available_of(&status)});
    }
    return disks;
}

uint64_t disks_measure(struct disks *disks, const struct process_usage *usage)
{
    uint64_t grown_in_memory = 0;
    VEC_EACH (disk, disks) {
        struct statfs status;
        if (statfs(disk->path, &status) == 0)
            disk->available = available_of(&status);
        if (disk->in_memory)
            grown_in_memory += disk->first_available - MIN(disk->first_available, disk->available);
    }
    const uint64_t written = usage->stored + MIN(usage->sent, grown_in_memory);
    VEC_EACH (disk, disks) {
        if (disk->available >= MIN(disk->reserve, disk->marked_available)) {
            disk->marked_written = disk->available == disk->marked_available ? disk->marked_written : written;
            disk->marked_available = disk->available;
        }
    }
    return written;
}

const struct disk_watch *disks_endangered(const struct disks *disks, uint64_t written)
{
    VEC_EACH (disk, disks) {
        const uint64_t allowance =
            MIN(ALLOWANCE_BYTES, MIN(disk->marked_available, disk->reserve) / ALLOWANCE_SHARE);
        if (disk->available < disk->reserve && disk->available + allowance < disk->marked_available &&
            written > disk->marked_written + allowance)
            return disk;
    }
    return NULL;
}

uint64_t disks_room(const struct disks *disks)
{
    uint64_t room = UINT64_MAX;
    VEC_EACH (disk, disks)
        room = MIN(room, disk->available - MIN(disk->available, disk->reserve));
    return room;
}

bool disk_may_allocate(const char *path, uint64_t offset, uint64_t length, struct error *error)
{
    struct stat file;
    struct statfs status;
    /* The call then fails by itself, or is about memory. */
    if (stat(path, &file) != 0 || statfs(path, &status) != 0 || !S_ISREG(file.st_mode) || !status.f_blocks ||
        (offset | length) > INT64_MAX)
        return true;
    const uint64_t end = offset + length, held = (uint64_t)file.st_blocks * S_BLKSIZE,
                   growth = MIN(length, end - MIN(end, held));
    if (!growth || growth + reserve_of(&status) <= available_of(&status))
        return true;
    /* posix_fallocate then writes the blocks, which count towards the allowance like any others. */
    errno = EOPNOTSUPP;
    if (growth <= ALLOWANCE_BYTES)
        return false;
    errno = ENOSPC;
    return fail(error, "%s were not allocated: the disk has %s left, and safesh keeps %s free",
                quantity_size(growth).text, quantity_size(available_of(&status)).text,
                quantity_size(reserve_of(&status)).text);
}

static bool is_cut(struct cut_file cut, const struct stat *status)
{
    return S_ISREG(status->st_mode) && (uint64_t)status->st_size == cut.size && status->st_mtime >= cut.since;
}

struct cut_file_search {
    struct cut_file cut;
    bool found;
};

/* The link's own mode tells how the file was opened. */
static void check_descriptor(void *context, int folder, const char *name)
{
    struct cut_file_search *search = context;
    struct stat file, link;
    search->found |= fstatat(folder, name, &file, 0) == 0 && is_cut(search->cut, &file) &&
                     fstatat(folder, name, &link, AT_SYMLINK_NOFOLLOW) == 0 && (link.st_mode & S_IWUSR);
}

bool cut_file_is_open(struct cut_file cut, const struct process_scan *scan)
{
    struct cut_file_search search = {.cut = cut};
    processes_each_descriptor(scan, check_descriptor, &search);
    return search.found;
}

static bool holds_cut_file(struct cut_file cut, const char *folder)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    if (!walk)
        return false;
    bool found = false;
    for (const FTSENT *entry; !found && (entry = fts_read(walk));)
        found = entry->fts_info == FTS_F && is_cut(cut, entry->fts_statp);
    fts_close(walk);
    return found;
}

bool cut_file_exists(struct cut_file cut, const struct view *view)
{
    VEC_EACH (region, &view->regions)
        if (is_writable(region) && holds_cut_file(cut, region->host))
            return true;
    return false;
}
