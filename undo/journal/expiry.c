#include "undo/journal/expiry.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/progress.h"
#include "store/state.h"
#include "undo/journal/blob.h"
#include "undo/journal/blocks.h"
#include "undo/journal/entry.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { HOUR = 3600, STEP_ENTRIES = 32, STEP_FILES = 512, LARGE_BYTES = 64 << 20, LARGE_SHARE = 16 };

#define LOCK_FILE "lock"

int expiry_lock(const struct journal *journal, struct error *error)
{
    ARENA_SCOPED(arena);
    return state_open_locked(path_join(&arena, journal->folder, LOCK_FILE), 0, error);
}

int expiry_try_lock(const struct journal *journal)
{
    ARENA_SCOPED(arena);
    int fd = open(path_join(&arena, journal->folder, LOCK_FILE), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0)
        fd_close(&fd);
    return fd;
}

struct removal {
    uint64_t budget;     /* How many more names. */
    uint64_t spare_from; /* Unless 0, blocks and files of this size stay. */
    struct usage_row freed;
    struct progress *progress; /* May be NULL. */
};

static bool is_spared(const struct removal *removal, const char *name, const struct stat *status)
{
    return removal->spare_from &&
           (*name == PREFIX_MAP || *name == PREFIX_PACK || state_of(status).space >= removal->spare_from);
}

/* True if the folder is then empty or missing. */
static bool empty_folder(int parent, const char *name, struct removal *removal)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        fd_close(&fd);
        return errno == ENOENT;
    }
    uint64_t *freed =
        equals(path_name(name), JOURNAL_DISPOSABLE) ? &removal->freed.disposable : &removal->freed.kept;
    bool emptied = true;
    for (const struct dirent *item; removal->budget && (item = readdir(folder));) {
        struct stat status;
        if (equals(item->d_name, ".") || equals(item->d_name, "..") ||
            fstatat(fd, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        removal->budget--;
        progress_step(removal->progress);
        if (S_ISDIR(status.st_mode))
            emptied &=
                empty_folder(fd, item->d_name, removal) && unlinkat(fd, item->d_name, AT_REMOVEDIR) == 0;
        else if (!is_spared(removal, item->d_name, &status) && unlinkat(fd, item->d_name, 0) == 0)
            *freed += freed == &removal->freed.kept || *item->d_name == PREFIX_PACK
                          ? state_sole_space(&status)
                          : state_of(&status).space;
        else
            emptied = false;
    }
    closedir(folder);
    return emptied && removal->budget;
}

uint64_t expiry_large_bytes(const struct journal *journal)
{
    return MIN(LARGE_BYTES, journal->config->undo.keep_size / LARGE_SHARE + 1);
}

void expiry_note_dropped(const struct journal *journal, struct usage *usage, uint64_t bytes)
{
    if (clock_has_passed((time_t)usage->head.dropped_at, journal->config->undo.keep_days * SECONDS_PER_DAY))
        usage->head.dropped_bytes = 0;
    usage->head.dropped_at = (uint64_t)time(NULL);
    usage->head.dropped_bytes += bytes;
}

/* Gives the bytes that it freed. */
static uint64_t drop_from(const struct journal *journal, struct usage *usage, const char *id,
                          struct removal removal)
{
    ARENA_SCOPED(arena);
    const char *folder = path_join(&arena, journal_entry_folder(&arena, journal, id), JOURNAL_DISPOSABLE);
    struct usage_row *row = usage_row(usage, usage_id(id));
    if (empty_folder(AT_FDCWD, folder, &removal) && !row)
        rmdir(folder);
    uint64_t *booked = row ? &row->disposable : &usage->head.disposable;
    *booked = usage_less(*booked, removal.freed.disposable);
    usage->head.generation++;
    return removal.freed.disposable;
}

static uint64_t drop_oldest(const struct journal *journal, struct usage *usage, const struct strings *ids,
                            struct drop drop, uint64_t spare_from)
{
    uint64_t freed = 0;
    for (size_t i = 0; i < ids->count && freed < drop.bytes; i++)
        if (!drop.spared || !equals(ids->items[i], drop.spared))
            freed += drop_from(journal, usage, ids->items[i],
                               (struct removal){UINT64_MAX, .spare_from = spare_from});
    return freed;
}

bool expiry_drop(const struct journal *journal, struct usage *usage, struct drop drop)
{
    FD_SCOPED lock = drop.bytes && usage_total(usage).disposable ? expiry_try_lock(journal) : -1;
    ARENA_SCOPED(arena);
    struct strings ids;
    struct error ignored;
    if (lock < 0 || !journal_ids(&arena, journal, &ids, &ignored))
        return false;
    const uint64_t small = drop_oldest(journal, usage, &ids, drop, expiry_large_bytes(journal));
    drop.bytes = usage_less(drop.bytes, small + drop.extra);
    const uint64_t large = drop.large_too ? drop_oldest(journal, usage, &ids, drop, 0) : 0;
    if (large)
        expiry_note_dropped(journal, usage, large);
    return small || large;
}

/* A kill before the account is saved leaves it too high, which the recount before any refusal mends. */
static bool empty_trash(const struct journal *journal, struct removal *removal)
{
    USAGE_SCOPED(usage);
    struct error ignored;
    const uint64_t budget = removal->budget;
    const bool emptied =
        empty_folder(AT_FDCWD, path_join(&usage.arena, journal->folder, JOURNAL_TRASH), removal);
    const int cause = errno;
    if (removal->budget < budget && usage_open(journal, &usage, &ignored)) {
        usage.head.kept = usage_less(usage.head.kept, removal->freed.kept);
        usage.head.disposable = usage_less(usage.head.disposable, removal->freed.disposable);
        usage.head.generation++;
        (void)!usage_save(&usage, &ignored);
    }
    if (emptied && removal->budget < budget)
        blob_forget_bases(journal);
    errno = cause;
    return emptied;
}

/* One rename, so that no kill leaves a part of an entry to be undone. */
static bool move_to_trash(const struct journal *journal, const char *id, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *trash = path_join(&arena, journal->folder, JOURNAL_TRASH);
    return folder_make(trash, error) &&
           (rename(journal_entry_folder(&arena, journal, id), path_join(&arena, trash, id)) == 0 ||
            fail_errno(error, "cannot remove request %s from %s", id, journal->folder));
}

struct sweep {
    uint64_t seconds, most;
    uint64_t now_ns;
    /* Otherwise it ends at the first request that stays, whose undo consults the later ones for conflicts. */
    bool past_survivors;
    uint64_t removed;
    uint64_t floor_ns; /* No request that is left can have ended earlier. */
};

/* The clock, or the end of the newest other request if that is earlier. */
static uint64_t confirmed_now(const struct journal *journal, const struct strings *ids, const char *own_id)
{
    for (size_t left = ids->count; left > 0; left--) {
        ARENA_SCOPED(arena);
        struct entry_summary summary;
        if (!equals(ids->items[left - 1], own_id) &&
            entry_read_age(&arena, journal, ids->items[left - 1], &summary))
            return MIN(clock_epoch_ns(), summary.running ? summary.start_ns : summary.end_ns);
    }
    return 0;
}

static uint64_t floor_of(const struct journal *journal)
{
    USAGE_SCOPED(usage);
    usage_peek(journal, &usage);
    return MAX(usage.head.expired_to * NS_PER_SECOND, state_birth_ns(journal->folder));
}

static uint64_t end_of(const struct journal *journal, const struct strings *ids, size_t index)
{
    ARENA_SCOPED(arena);
    struct entry_summary summary;
    return index < ids->count && entry_read_age(&arena, journal, ids->items[index], &summary) &&
                   !summary.running
               ? summary.end_ns
               : UINT64_MAX;
}

/* An entry from before the floor was stamped by a clock that was behind, and goes with the next. If it
 * started after the next had ended, one of the two clocks was wrong, and it goes with the one after that. */
static uint64_t believed_end(const struct journal *journal, const struct sweep *sweep,
                             const struct strings *ids, size_t index, const struct entry_summary *summary)
{
    if (summary->running || sweep->past_survivors)
        return summary->running ? UINT64_MAX : summary->end_ns;
    const uint64_t next_ns = end_of(journal, ids, index + 1);
    if (summary->end_ns < sweep->floor_ns)
        return next_ns;
    const bool in_order = summary->start_ns / NS_PER_SECOND <= next_ns / NS_PER_SECOND + HOUR;
    return in_order ? summary->end_ns : end_of(journal, ids, index + 2);
}

/* `own_id` is NULL if the clock is to be believed. */
static bool sweep_entries(const struct journal *journal, const char *own_id, struct sweep *sweep,
                          struct error *error)
{
    ARENA_SCOPED(arena);
    struct strings ids;
    if (!journal_ids(&arena, journal, &ids, error))
        return false;
    sweep->now_ns = own_id ? confirmed_now(journal, &ids, own_id) : clock_epoch_ns();
    sweep->floor_ns = floor_of(journal);
    for (size_t i = 0; i < ids.count && sweep->removed < sweep->most; i++) {
        ARENA_SCOPED(scratch);
        struct entry_summary summary;
        if (!entry_read_age(&scratch, journal, ids.items[i], &summary))
            continue;
        const uint64_t end_ns = believed_end(journal, sweep, &ids, i, &summary);
        if (end_ns <= sweep->now_ns && (sweep->now_ns - end_ns) / NS_PER_SECOND >= sweep->seconds) {
            if (!move_to_trash(journal, summary.id, error))
                return false;
            sweep->removed++;
            sweep->floor_ns = MAX(sweep->floor_ns, MIN(summary.start_ns, end_ns));
        } else if (!sweep->past_survivors) {
            break;
        }
    }
    return true;
}

static struct sweep sweep_of(const struct journal *journal, uint64_t most)
{
    return (struct sweep){journal->config->undo.keep_days * SECONDS_PER_DAY, .most = most};
}

bool expiry_is_due(const struct usage *usage)
{
    return (uint64_t)time(NULL) - usage->head.swept_at >= HOUR;
}

void expiry_step(const struct journal *journal, const char *own_id)
{
    FD_SCOPED lock = expiry_try_lock(journal);
    struct error error;
    struct sweep sweep = sweep_of(journal, STEP_ENTRIES);
    if (lock < 0)
        return;
    /* Made early, since a full disk would not allow it. */
    ARENA_SCOPED(arena);
    const bool failed = !folder_make(path_join(&arena, journal->folder, JOURNAL_TRASH), &error) ||
                        !sweep_entries(journal, own_id, &sweep, &error);
    const bool finished =
        empty_trash(journal, &(struct removal){.budget = STEP_FILES}) && sweep.removed < sweep.most;
    USAGE_SCOPED(usage);
    if (!usage_open(journal, &usage, &error))
        return;
    usage.head.expired_to = MAX(usage.head.expired_to, sweep.floor_ns / NS_PER_SECOND);
    if (finished || failed)
        usage.head.swept_at = sweep.now_ns && !failed ? sweep.now_ns / NS_PER_SECOND : (uint64_t)time(NULL);
    (void)!usage_save(&usage, &error);
}

bool expiry_catch_up(const struct journal *journal, const char *own_id, struct error *error)
{
    FD_SCOPED lock = expiry_try_lock(journal);
    struct sweep sweep = sweep_of(journal, UINT64_MAX);
    uint64_t entries;
    if (lock >= 0) {
        if (!sweep_entries(journal, own_id, &sweep, error))
            return false;
        empty_trash(journal, &(struct removal){.budget = UINT64_MAX});
    }
    return usage_recount(journal, &entries, error);
}

static bool drop_ended_disposable(const struct journal *journal, struct progress *progress,
                                  struct expiry_report *report, struct error *error)
{
    USAGE_SCOPED(usage);
    struct strings ids;
    if (!usage_open(journal, &usage, error) || !journal_ids(&usage.arena, journal, &ids, error))
        return false;
    VEC_EACH (id, &ids)
        if (!usage_row(&usage, usage_id(*id)))
            report->freed_bytes +=
                drop_from(journal, &usage, *id, (struct removal){UINT64_MAX, .progress = progress});
    usage.head.refused_at = 0;
    return usage_save(&usage, error);
}

bool expiry_collect(const struct journal *journal, uint64_t seconds, struct expiry_report *report,
                    struct error *error)
{
    *report = (struct expiry_report){0};
    if (access(journal->folder, F_OK) != 0 && errno == ENOENT)
        return true;
    FD_SCOPED lock = expiry_lock(journal, error);
    PROGRESS_SCOPED progress = {.what = "removing saved files"};
    struct removal removal = {UINT64_MAX, .progress = &progress};
    struct sweep sweep =
        seconds ? (struct sweep){seconds, UINT64_MAX, .past_survivors = true} : sweep_of(journal, UINT64_MAX);
    /* First what frees space without needing any. */
    if (lock < 0 || !drop_ended_disposable(journal, &progress, report, error) ||
        !sweep_entries(journal, NULL, &sweep, error))
        return false;
    if (!empty_trash(journal, &removal))
        return fail_errno(error, "cannot empty %s/" JOURNAL_TRASH, journal->folder);
    report->removed = sweep.removed;
    report->freed_bytes += removal.freed.kept + removal.freed.disposable;
    if (!usage_recount(journal, &report->remaining, error))
        return false;
    USAGE_SCOPED(usage);
    usage_peek(journal, &usage);
    report->remaining_bytes = usage_total(&usage).kept + usage_total(&usage).disposable;
    return true;
}
