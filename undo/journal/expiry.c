#include "undo/journal/expiry.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "store/state.h"
#include "undo/journal/entry.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { HOUR = 3600, STEP_ENTRIES = 32, STEP_FILES = 512 };

#define LOCK_FILE "lock"
#define TRASH "trash"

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

/* Removes up to `*budget` names. True if the folder is then empty or missing. */
static bool empty_folder(int parent, const char *name, uint64_t *budget)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        fd_close(&fd);
        return errno == ENOENT;
    }
    bool emptied = true;
    for (const struct dirent *item; *budget && (item = readdir(folder));) {
        if (equals(item->d_name, ".") || equals(item->d_name, ".."))
            continue;
        --*budget;
        if (unlinkat(fd, item->d_name, 0) != 0 && errno != ENOENT)
            emptied &= errno == EISDIR && empty_folder(fd, item->d_name, budget) &&
                       unlinkat(fd, item->d_name, AT_REMOVEDIR) == 0;
    }
    closedir(folder);
    return emptied && *budget;
}

static bool empty_trash(const struct journal *journal, uint64_t budget)
{
    ARENA_SCOPED(arena);
    return empty_folder(AT_FDCWD, path_join(&arena, journal->folder, TRASH), &budget);
}

void expiry_drop_disposable(const struct journal *journal, struct usage *usage, struct usage_row *row)
{
    uint64_t budget = UINT64_MAX;
    empty_folder(AT_FDCWD,
                 arena_printf(&usage->arena, "%s/%" PRIu64 "/" JOURNAL_DISPOSABLE, journal->folder, row->id),
                 &budget);
    row->disposable = 0;
    if (!row->running)
        usage_remove_row(usage, row);
}

static bool is_older(const struct entry_summary *summary, uint64_t seconds)
{
    const int64_t age_ns = (int64_t)(clock_epoch_ns() - summary->end_ns);
    return !summary->running && age_ns > 0 && (uint64_t)age_ns / NS_PER_SECOND >= seconds;
}

/* One rename, so that no kill leaves a part of an entry to be undone. */
static bool move_to_trash(struct arena *arena, const struct journal *journal, const char *id,
                          struct error *error)
{
    const char *trash = path_join(arena, journal->folder, TRASH);
    return folder_make(trash, error) &&
           (rename(journal_entry_folder(arena, journal, id), path_join(arena, trash, id)) == 0 ||
            fail_errno(error, "cannot remove request %s from %s", id, journal->folder));
}

/* A kill before the account is saved leaves it too high, which the recount before any refusal mends. */
static bool remove_entry(const struct journal *journal, const struct entry_summary *summary,
                         struct error *error)
{
    USAGE_SCOPED(usage);
    if (!usage_open(journal, &usage, error) || !move_to_trash(&usage.arena, journal, summary->id, error))
        return false;
    struct usage_row *row = usage_row(&usage, usage_id(summary->id));
    if (!row || !row->running)
        usage.head.kept -= MIN(usage.head.kept, summary->kept_bytes);
    if (row)
        usage_remove_row(&usage, row);
    usage.head.generation++;
    return usage_save(&usage, error) || disk_is_full();
}

struct sweep {
    uint64_t seconds, most;
    /* Otherwise it ends at the first request that stays, whose undo consults the later ones for conflicts. */
    bool past_survivors;
    uint64_t removed, freed_bytes;
};

static bool sweep_entries(const struct journal *journal, struct sweep *sweep, struct error *error)
{
    ARENA_SCOPED(arena);
    struct strings ids;
    if (!journal_ids(&arena, journal, &ids, error))
        return false;
    for (size_t i = 0; i < ids.count && sweep->removed < sweep->most; i++) {
        ARENA_SCOPED(scratch);
        struct entry_summary summary;
        if (!entry_read_age(&scratch, journal, ids.items[i], &summary))
            continue;
        if (is_older(&summary, sweep->seconds)) {
            if (!remove_entry(journal, &summary, error))
                return false;
            sweep->removed++;
            sweep->freed_bytes += summary.kept_bytes;
        } else if (!sweep->past_survivors) {
            break;
        }
    }
    return true;
}

bool expiry_is_due(const struct usage *usage)
{
    return (uint64_t)time(NULL) - usage->head.swept_at >= HOUR;
}

void expiry_step(const struct journal *journal)
{
    FD_SCOPED lock = expiry_try_lock(journal);
    struct error error;
    struct sweep sweep = {.seconds = journal->config->undo.keep_days * SECONDS_PER_DAY, .most = STEP_ENTRIES};
    if (lock < 0)
        return;
    /* Made early, since a full disk would not allow it. */
    ARENA_SCOPED(arena);
    const bool failed = !folder_make(path_join(&arena, journal->folder, TRASH), &error) ||
                        !sweep_entries(journal, &sweep, &error);
    const bool finished = empty_trash(journal, STEP_FILES) && sweep.removed < sweep.most;
    USAGE_SCOPED(usage);
    if ((finished || failed) && usage_open(journal, &usage, &error)) {
        usage.head.swept_at = (uint64_t)time(NULL);
        (void)!usage_save(&usage, &error);
    }
}

bool expiry_catch_up(const struct journal *journal, struct error *error)
{
    FD_SCOPED lock = expiry_try_lock(journal);
    struct sweep sweep = {.seconds = journal->config->undo.keep_days * SECONDS_PER_DAY, .most = UINT64_MAX};
    uint64_t entries;
    if (lock >= 0) {
        if (!sweep_entries(journal, &sweep, error))
            return false;
        empty_trash(journal, UINT64_MAX);
    }
    return usage_recount(journal, &entries, error);
}

static bool drop_ended_disposable(const struct journal *journal, struct expiry_report *report,
                                  struct error *error)
{
    USAGE_SCOPED(usage);
    if (!usage_open(journal, &usage, error))
        return false;
    for (size_t i = usage.rows.count; i-- > 0;) {
        if (!usage.rows.items[i].running) {
            report->freed_bytes += usage.rows.items[i].disposable;
            expiry_drop_disposable(journal, &usage, &usage.rows.items[i]);
        }
    }
    const struct usage_row total = usage_total(&usage);
    report->remaining_bytes = total.kept + total.disposable;
    return usage_save(&usage, error);
}

bool expiry_collect(const struct journal *journal, uint64_t seconds, struct expiry_report *report,
                    struct error *error)
{
    *report = (struct expiry_report){0};
    if (access(journal->folder, F_OK) != 0 && errno == ENOENT)
        return true;
    FD_SCOPED lock = expiry_lock(journal, error);
    struct sweep sweep = {.seconds = seconds ? seconds : journal->config->undo.keep_days * SECONDS_PER_DAY,
                          .most = UINT64_MAX,
                          .past_survivors = seconds != 0};
    /* First what frees space without needing any. */
    if (lock < 0 || !drop_ended_disposable(journal, report, error) || !sweep_entries(journal, &sweep, error))
        return false;
    report->removed = sweep.removed;
    report->freed_bytes += sweep.freed_bytes;
    if (!empty_trash(journal, UINT64_MAX))
        return fail_errno(error, "cannot empty %s/" TRASH, journal->folder);
    return usage_recount(journal, &report->remaining, error) && drop_ended_disposable(journal, report, error);
}
