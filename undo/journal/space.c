#include "undo/journal/space.h"

#include "base/file.h"
#include "base/path.h"
#include "undo/journal/expiry.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MIB (UINT64_C(1) << 20)
#define RESERVE "ballast"
#define HOW_TO_FREE "The user can free space with `safesh gc --older-than DURATION`"

enum {
    DISPOSABLE_REQUESTS = 3, /* How many ended requests keep their disposable files. */
    DISPOSABLE_SHARE = 10,   /* Those take at most one part in this many of keep_size, */
    DISPOSABLE_OF_FREE = 4,  /* and of the free disk. */
    GRANT_BYTES = 16 << 20,  /* The most that is reserved ahead of need. */
    GRANT_SHARE = 16,        /* Nor more than this part of what is left, so that others are not starved. */
    RESERVE_BYTES = 256 << 10,
};

struct disk {
    uint64_t spare; /* What is free beyond the reserve, which copies leave for records and for the work. */
    bool low;
};

static uint64_t less(uint64_t amount, uint64_t taken)
{
    return amount - MIN(amount, taken);
}

/* A filesystem that tells no size is left to refuse the write itself. */
static struct disk disk_of(const struct journal *journal)
{
    struct statvfs status;
    if (statvfs(journal->folder, &status) != 0 || status.f_blocks == 0)
        return (struct disk){.spare = UINT64_MAX / 2};
    const uint64_t size = status.f_blocks * status.f_frsize, available = status.f_bavail * status.f_frsize;
    return (struct disk){less(available, MIN(size / 32, 32 * MIB)), available < MIN(size / 10, 1024 * MIB)};
}

/* The most that all disposable files may take. */
static uint64_t disposable_limit(const struct journal *journal, const struct usage *usage, struct disk disk)
{
    const uint64_t size = journal->config->undo.keep_size;
    const uint64_t by_size = MIN(size / DISPOSABLE_SHARE, less(size, usage_total(usage).kept));
    return disk.low ? 0 : MIN(by_size, disk.spare / DISPOSABLE_OF_FREE);
}

static bool has_excess(const struct usage *usage, uint64_t limit)
{
    size_t ended = 0;
    VEC_EACH (row, &usage->rows)
        ended += !row->running;
    return ended > DISPOSABLE_REQUESTS || usage_total(usage).disposable > limit;
}

/* Oldest first, until they are within `limit`. Not during an undo, which may be reading them. */
static void trim_disposable(const struct journal *journal, struct usage *usage, uint64_t limit,
                            bool running_too)
{
    FD_SCOPED lock = has_excess(usage, limit) ? expiry_try_lock(journal) : -1;
    for (size_t i = 0; lock >= 0 && i < usage->rows.count && has_excess(usage, limit);) {
        struct usage_row *row = &usage->rows.items[i];
        const bool running = row->running;
        if (!running || (running_too && usage_total(usage).disposable > limit))
            expiry_drop_disposable(journal, usage, row);
        i += running;
    }
}

static uint64_t with_more(uint64_t bytes, uint64_t room)
{
    return bytes + MIN(less(room, bytes) / GRANT_SHARE, GRANT_BYTES);
}

static enum claim grant_disposable(struct space *space, struct usage *usage, uint64_t bytes)
{
    const uint64_t id = usage_id(space->id);
    const uint64_t limit = disposable_limit(space->journal, usage, disk_of(space->journal));
    const bool can_fit = usage_row(usage, id)->disposable + bytes <= limit;
    trim_disposable(space->journal, usage, can_fit ? limit - bytes : limit, limit == 0);
    const uint64_t room = less(limit, usage_total(usage).disposable);
    if (bytes > room) {
        space->skipping = bytes <= limit || limit == 0;
        return CLAIM_SKIP;
    }
    space->granted_disposable = with_more(bytes, room) - bytes;
    usage_row(usage, id)->disposable += bytes + space->granted_disposable;
    return CLAIM_GRANTED;
}

static enum claim grant_kept(struct space *space, struct usage *usage, uint64_t bytes, bool copying,
                             struct error *error)
{
    const struct journal *journal = space->journal;
    const uint64_t size = journal->config->undo.keep_size, room = less(size, usage_total(usage).kept);
    if (bytes > room) {
        error_set(error, false,
                  "the undo journal has no room for %" PRIu64
                  " more bytes within undo.keep_size. " HOW_TO_FREE ", or raise that limit",
                  bytes);
        return CLAIM_REFUSED;
    }
    struct disk disk = disk_of(journal);
    const bool short_of_disk = disk.low || (copying && bytes > disk.spare);
    trim_disposable(journal, usage, short_of_disk ? 0 : room - bytes, true);
    if (short_of_disk)
        disk = disk_of(journal);
    if (copying && bytes > disk.spare) {
        error_set(error, false,
                  "the disk is too full to save %" PRIu64
                  " bytes for undo. Delete build output first. " HOW_TO_FREE,
                  bytes);
        return CLAIM_REFUSED;
    }
    const uint64_t unused = less(room, usage_total(usage).disposable);
    space->granted_kept = with_more(bytes, MIN(unused, copying ? disk.spare : disk.spare + bytes)) - bytes;
    usage_row(usage, usage_id(space->id))->kept += bytes + space->granted_kept;
    return CLAIM_GRANTED;
}

/* Hands back what is reserved and unused. */
static void renew_row(struct space *space, struct usage *usage)
{
    struct usage_row *row = usage_row(usage, usage_id(space->id));
    if (row) {
        row->kept = less(row->kept, space->granted_kept);
        row->disposable = less(row->disposable, space->granted_disposable);
    } else {
        VEC_PUSH(&usage->arena, &usage->rows, (struct usage_row){.id = usage_id(space->id), .running = true});
        usage->head.generation++;
    }
    space->granted_kept = space->granted_disposable = 0;
    space->has_row = true;
}

static enum claim grant(struct space *space, uint64_t bytes, bool disposable, bool copying,
                        struct error *error)
{
    USAGE_SCOPED(usage);
    if (!usage_open(space->journal, &usage, error) || (!usage.head.counted && !space->caught_up))
        return CLAIM_REFUSED;
    renew_row(space, &usage);
    const enum claim claim = disposable ? grant_disposable(space, &usage, bytes)
                                        : grant_kept(space, &usage, bytes, copying, error);
    if (usage_save(&usage, error))
        return claim;
    space->granted_kept = space->granted_disposable = 0;
    return CLAIM_REFUSED;
}

enum claim space_claim(struct space *space, uint64_t bytes, bool disposable, bool copying,
                       struct error *error)
{
    uint64_t *granted = disposable ? &space->granted_disposable : &space->granted_kept;
    if (disposable && space->skipping)
        return CLAIM_SKIP;
    if (bytes <= *granted) {
        *granted -= bytes;
        return CLAIM_GRANTED;
    }
    enum claim claim = grant(space, bytes, disposable, copying, error);
    if (claim == CLAIM_REFUSED && !space->caught_up) {
        space->caught_up = true;
        (void)!expiry_catch_up(space->journal, error); /* If this fails, the account stands as it is. */
        claim = grant(space, bytes, disposable, copying, error);
    }
    if (claim != CLAIM_REFUSED)
        return claim;
    errno = ENOSPC;
    return disposable ? CLAIM_SKIP : CLAIM_REFUSED;
}

static bool drop_all_disposable(struct space *space)
{
    USAGE_SCOPED(usage);
    struct error error;
    if (!usage_open(space->journal, &usage, &error))
        return false;
    const uint64_t before = usage_total(&usage).disposable;
    trim_disposable(space->journal, &usage, 0, true);
    return usage_total(&usage).disposable < before && usage_save(&usage, &error);
}

bool space_relieve(struct space *space)
{
    ARENA_SCOPED(arena);
    const int cause = errno;
    space->skipping = true;
    const bool freed =
        drop_all_disposable(space) || unlink(path_join(&arena, space->journal->folder, RESERVE)) == 0;
    errno = cause;
    return freed;
}

/* Space to give back on a full disk, so that the command that clears it can still be recorded. */
static void make_reserve(const struct journal *journal, struct disk disk)
{
    ARENA_SCOPED(arena);
    const char *path = path_join(&arena, journal->folder, RESERVE);
    if (disk.spare / 2 < RESERVE_BYTES)
        return;
    FD_SCOPED fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && posix_fallocate(fd, 0, RESERVE_BYTES) != 0)
        unlink(path);
}

/* A row that no longer runs, or is gone, was booked by a recount that came between the summary and this. */
static void book(const struct space *space, struct usage *usage, const struct entry_summary *summary)
{
    struct usage_row *row = usage_row(usage, usage_id(space->id));
    if (row ? !row->running : space->has_row)
        return;
    /* The summary also counts those that were dropped while it ran. */
    const struct usage_row ended = {.id = usage_id(space->id),
                                    .disposable =
                                        MIN(summary->disposable_bytes, row ? row->disposable : UINT64_MAX)};
    if (row)
        usage_remove_row(usage, row);
    if (ended.disposable)
        VEC_PUSH(&usage->arena, &usage->rows, ended);
    usage->head.kept += summary->kept_bytes;
    usage->head.generation++;
}

/* A request that was killed never settles, so the next one does it. Closes `usage`. */
static void book_killed(const struct journal *journal, struct usage *usage)
{
    ARENA_SCOPED(arena);
    struct strings ids = {0};
    VEC_EACH (row, &usage->rows)
        if (row->running)
            strings_add(&arena, &ids, arena_printf(&arena, "%" PRIu64, row->id));
    usage_close(usage);
    VEC_EACH (id, &ids) {
        struct entry_summary summary = {0};
        struct error error;
        const bool ended =
            entry_read_summary(&arena, journal, *id, &summary, &error) ? !summary.running : errno == ENOENT;
        if (ended && usage_open(journal, usage, &error)) {
            book(&(struct space){.journal = journal, .id = *id, .has_row = true}, usage, &summary);
            (void)!usage_save(usage, &error);
        }
        usage_close(usage);
    }
}

/* Nothing here can lose a record, and a recount mends whatever fails. */
void space_settle(struct space *space, const struct entry_summary *summary)
{
    const struct journal *journal = space->journal;
    USAGE_SCOPED(usage);
    struct error error;
    if (!usage_open(journal, &usage, &error))
        return;
    const struct disk disk = disk_of(journal);
    book(space, &usage, summary);
    trim_disposable(journal, &usage, disposable_limit(journal, &usage, disk), disk.low);
    const bool due = usage_save(&usage, &error) && expiry_is_due(&usage);
    book_killed(journal, &usage);
    make_reserve(journal, disk);
    if (due)
        expiry_step(journal);
}
