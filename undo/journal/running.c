#include "undo/journal/running.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "undo/journal/space.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* The mode of a log says whether it is suspended. */
enum { MODE_RUNNING = 0600, MODE_SUSPENDED = 0700 };
/* A suspended entry is finished once its files have been quiet for this long. */
enum { QUIET_MS = 100 };

/* The entries recovered under the lock. They are booked after it, since booking may read other entries. */
struct recovered {
    struct arena arena;
    const struct journal *journal;
    VEC(struct entry_summary) summaries;
};

static void book(struct recovered *recovered)
{
    const int cause = errno;
    VEC_EACH (summary, &recovered->summaries)
        space_settle(&(struct space){.journal = recovered->journal, .id = summary->id}, summary);
    arena_release(&recovered->arena);
    errno = cause;
}
#define RECOVERED_SCOPED __attribute__((cleanup(book))) struct recovered

static const char *logs_folder(struct arena *arena, const struct journal *journal)
{
    return path_join(arena, journal->folder, "running");
}

/* Held while a log is made, tested or recovered. So a locked log always means a living recorder, and no
 * request starts to change files while the after-states of a dead one are taken. */
static int lock_logs(const char *logs)
{
    int fd = open(logs, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) != 0)
        fd_close(&fd);
    return fd;
}

static struct records *open_log(struct arena *arena, const struct journal *journal, const char *id, int flags)
{
    const char *name = path_join(arena, logs_folder(arena, journal), id);
    const int fd = open(name, O_RDWR | O_APPEND | O_CLOEXEC | O_NOFOLLOW | flags, MODE_RUNNING);
    return fd < 0 ? NULL : records_of(arena, journal, fd, name);
}

static bool open_folder(struct arena *arena, struct open_entry *entry, struct error *error)
{
    entry->folder = open(entry->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (entry->folder < 0)
        return fail_errno(error, "cannot open %s", entry->path);
    fd_hold(arena, entry->folder);
    return true;
}

static bool is_suspended(const struct records *log)
{
    struct stat status;
    return fstat(log->fd, &status) == 0 && (status.st_mode & ALLPERMS) == MODE_SUSPENDED;
}

/* The program that it waits for may be in the middle of several files. */
static void wait_until_quiet(uint64_t changed_ns)
{
    const uint64_t age_ms = (clock_epoch_ns() - changed_ns) / NS_PER_MS;
    if (age_ms < QUIET_MS)
        usleep((useconds_t)(QUIET_MS - age_ms) * 1000);
}

static bool finish(struct recovered *recovered, struct open_entry entry, bool interrupted,
                   struct error *error)
{
    struct rebuildable rebuildable = rebuildable_of(entry.journal);
    struct sync_batch unsynced = {0};
    ARENA_SCOPED(arena);
    arena_defer(&arena, rebuildable_release, entry.rebuildable = &rebuildable);
    arena_defer(&arena, sync_release, entry.unsynced = &unsynced);
    struct entry_summary summary;
    if (!finish_entry(&recovered->arena, &entry, interrupted, &summary, error))
        return false;
    VEC_PUSH(&recovered->arena, &recovered->summaries, summary);
    return true;
}

static bool recover(struct recovered *recovered, const char *id, struct records *log, struct error *error)
{
    ARENA_SCOPED(arena);
    const struct journal *journal = recovered->journal;
    id = arena_string(&recovered->arena, id);
    struct open_entry entry = {journal, id, journal_entry_folder(&arena, journal, id), .log = log};
    /* It may have been killed before it made the folder, or after it removed it. */
    if (!open_folder(&arena, &entry, error))
        return errno == ENOENT && unlink(log->name) == 0;
    if (!recovery_repair(&entry, error))
        return false;
    if (!is_suspended(log) || faccessat(entry.folder, FORMAT_SUMMARY, F_OK, 0) == 0)
        return finish(recovered, entry, true, error);
    struct suspension suspension;
    if (!recovery_examine(&arena, &entry, &(struct peers){0}, &suspension, error))
        return false;
    if (!suspension.changed_ns)
        return !clock_has_passed((time_t)(suspension.time_ns / NS_PER_SECOND), SECONDS_PER_DAY) ||
               finish_empty(&entry, error);
    wait_until_quiet(suspension.changed_ns);
    return finish(recovered, entry, false, error);
}

static bool look(struct arena *arena, struct recovered *recovered, const char *id, struct records **living,
                 struct error *error)
{
    struct records *log = open_log(arena, recovered->journal, id, 0);
    if (!log)
        return errno == ENOENT || fail_errno(error, "cannot open the journal of request %s", id);
    if (flock(log->fd, LOCK_EX | LOCK_NB) != 0) {
        *living = log;
        return errno == EWOULDBLOCK || fail_errno(error, "cannot lock %s", log->name);
    }
    /* Its recorder may have finished just now. */
    const bool done = access(log->name, F_OK) != 0 || recover(recovered, id, log, error);
    fd_close(&log->fd);
    return done;
}

bool running_look(struct arena *arena, const struct journal *journal, const char *id, struct records **log,
                  struct error *error)
{
    *log = NULL;
    RECOVERED_SCOPED recovered = {.journal = journal};
    const char *logs = logs_folder(arena, journal);
    FD_SCOPED lock = lock_logs(logs);
    if (lock < 0)
        return errno == ENOENT || fail_errno(error, "cannot lock %s", logs);
    return look(arena, &recovered, id, log, error);
}

/* One that cannot be recovered now, as on a full disk, does not stop other work. It then ends later, and so
 * counts as overlapping. A lack of memory is not worth that, since no command is needed to cure it. */
static bool recover_all(struct recovered *recovered, struct error *error)
{
    ARENA_SCOPED(arena);
    struct error cause;
    struct strings ids;
    if (!journal_ids(&arena, &(struct journal){.folder = logs_folder(&arena, recovered->journal)}, &ids,
                     &cause))
        return errno != ENOMEM || fail(error, "%s", cause.text);
    VEC_EACH (id, &ids) {
        ARENA_SCOPED(scratch);
        if (!look(&scratch, recovered, *id, &(struct records *){0}, &cause) && errno == ENOMEM)
            return fail(error, "%s", cause.text);
    }
    return true;
}

static bool start_entry(struct arena *arena, struct open_entry *entry, struct error *error)
{
    if (flock(entry->log->fd, LOCK_EX) != 0 || mkdir(entry->path, 0700) != 0)
        return fail_errno(error, "cannot make %s", entry->path);
    records_begin(entry->log);
    const struct record start = {.kind = RECORD_START, .time_ns = clock_epoch_ns()};
    if (open_folder(arena, entry, error) && records_append(entry->log, &start, error))
        return true;
    const int cause = errno;
    rmdir(entry->path);
    errno = cause;
    return false;
}

bool running_begin(struct arena *arena, const struct journal *journal, const char *id,
                   struct open_entry *entry, struct error *error)
{
    const char *logs = logs_folder(arena, journal);
    if (!folder_make(logs, error))
        return false;
    RECOVERED_SCOPED recovered = {.journal = journal};
    FD_SCOPED lock = lock_logs(logs);
    if (lock < 0)
        return fail_errno(error, "cannot lock %s", logs);
    if (!recover_all(&recovered, error))
        return false;
    *entry = (struct open_entry){journal, id, journal_entry_folder(arena, journal, id),
                                 .log = open_log(arena, journal, id, O_CREAT | O_EXCL)};
    if (!entry->log)
        return fail_errno(error, "cannot make a file in %s", logs);
    if (start_entry(arena, entry, error))
        return true;
    const int cause = errno;
    unlink(entry->log->name);
    fd_close(&entry->log->fd);
    entry->log = NULL;
    errno = cause;
    return false;
}

bool running_suspend(struct open_entry *entry, struct error *error)
{
    if (fchmod(entry->log->fd, MODE_SUSPENDED) != 0)
        return fail_errno(error, "cannot write %s", entry->log->name);
    fd_close(&entry->log->fd);
    entry->log = NULL;
    return true;
}

bool running_resume(struct arena *arena, const struct journal *journal, const char *id,
                    struct open_entry *entry, struct peers *peers, struct error *error)
{
    FD_SCOPED lock = lock_logs(logs_folder(arena, journal));
    struct records *log = lock < 0 ? NULL : open_log(arena, journal, id, 0);
    if (log && (!is_suspended(log) || flock(log->fd, LOCK_EX | LOCK_NB) != 0)) {
        log = NULL;
        errno = ENOENT;
    }
    if (!log)
        return fail_errno(error, "cannot resume the journal of request %s", id);
    *entry = (struct open_entry){journal, id, journal_entry_folder(arena, journal, id), .log = log};
    return open_folder(arena, entry, error) && recovery_repair(entry, error) &&
           recovery_examine(arena, entry, peers, &(struct suspension){0}, error) &&
           (fchmod(log->fd, MODE_RUNNING) == 0 || fail_errno(error, "cannot write %s", log->name));
}
