/* run/builtins/gc.c: `safesh gc`. It is not logged, so that it works on a full disk. */
#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "exec/host/decode.h"
#include "exec/netns/client.h"
#include "exec/sandbox/overlays.h"
#include "run/builtins/builtin.h"
#include "store/jobs.h"
#include "store/steps.h"
#include "undo/journal/expiry.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"

/* Below the workspace's state folder. `tmp` is the commands' own, so only names that safesh gave go. */
static const struct {
    const char *folder, *pattern;
} kinds[] = {
    {"reviews", "*"},
    {STEPS_FOLDER, "*"},
    {DECODE_FOLDER, "*"},
    {"tmp", "output-" HEX4 HEX4 HEX4 ".txt"},
    {"tmp", "p" HEX4 HEX4 "-[0-9]"},
    {"tmp", "p" HEX4 HEX4 "-[0-9][0-9]"},
};

static uint64_t expire_in(const char *folder, const char *pattern, uint64_t seconds)
{
    ARENA_SCOPED(arena);
    struct strings names = {0};
    uint64_t removed = 0;
    if (!folder_list(&arena, folder, &names))
        return 0;
    VEC_EACH (name, &names) {
        const char *path = path_join(&arena, folder, *name);
        struct stat status;
        if (fnmatch(pattern, *name, 0) == 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            clock_has_passed(status.st_mtime, seconds))
            removed += unlink(path) == 0;
    }
    return removed;
}

/* Reviews, decoded manifests, long outputs, and the files that stand in for pipes. Counts those removed. */
static uint64_t expire_temp_files(const char *state, uint64_t seconds)
{
    ARENA_SCOPED(arena);
    uint64_t removed = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        removed += expire_in(path_join(&arena, state, kinds[i].folder), kinds[i].pattern, seconds);
    return removed;
}

void gc_daily(const struct session *session)
{
    ARENA_SCOPED(arena);
    const char *stamp = path_join(&arena, session->view.state, "last-expiry");
    struct stat status;
    if (stat(stamp, &status) == 0 && !clock_has_passed(status.st_mtime, SECONDS_PER_DAY))
        return;
    /* Without a new stamp, as on a full disk, the next request only looks again. */
    int fd = open(stamp, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    fd_close(&fd);
    expire_temp_files(session->view.state, session->config.undo.keep_days * SECONDS_PER_DAY);
}

/* What commands have added to the caches. False if a running command may have one mounted. */
static bool expire_caches(const char *state, uint64_t seconds, uint64_t *freed)
{
    ARENA_SCOPED(arena);
    if (!overlays_unused(&arena, state, seconds).count)
        return true;
    FD_SCOPED lock = loopback_lock_out(state);
    if (lock < 0)
        return false;
    /* The mount point goes first, so that the next command completes a folder that is half gone. */
    const struct strings unused = overlays_unused(&arena, state, seconds);
    VEC_EACH (folder, &unused) {
        folder_remove(path_join(&arena, *folder, "merged"), freed);
        folder_remove(*folder, freed);
    }
    return true;
}

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

int builtin_gc(const struct reply *reply)
{
    struct expiry_report report = {0};
    struct error error;
    if (!expiry_collect(&reply->journal, reply->call->older_than, &report, &error))
        return reply_failure(reply, &error);
    const char *state = reply->session->view.state;
    const uint64_t age = reply->call->older_than ? reply->call->older_than
                                                 : reply->session->config.undo.keep_days * SECONDS_PER_DAY;
    const uint64_t jobs = jobs_expire(state, age), temp_files = expire_temp_files(state, age);
    uint64_t cache_bytes = 0;
    const bool is_idle = expire_caches(state, age, &cache_bytes);
    if (!reply->call->json) {
        reply_line(reply, "requests removed: %" PRIu64 ", %.1f MiB freed", report.removed,
                   mebibytes(report.freed_bytes));
        reply_line(reply, "requests kept: %" PRIu64 ", in %.1f MiB", report.remaining,
                   mebibytes(report.remaining_bytes));
        if (jobs)
            reply_line(reply, "ended jobs removed: %" PRIu64, jobs);
        if (temp_files)
            reply_line(reply, "cached files and saved outputs removed: %" PRIu64, temp_files);
        if (cache_bytes)
            reply_line(reply, "unused downloads removed: %.1f MiB", mebibytes(cache_bytes));
        if (!is_idle)
            reply_line(reply, "unused downloads stay while a command or a job runs");
        return 0;
    }
    cJSON *object = json_object(reply->arena);
    json_add_count(object, "removed", report.removed);
    json_add_count(object, "freed_bytes", report.freed_bytes);
    json_add_count(object, "remaining", report.remaining);
    json_add_count(object, "remaining_bytes", report.remaining_bytes);
    json_add_count(object, "jobs_removed", jobs);
    json_add_count(object, "leftovers_removed", temp_files);
    json_add_count(object, "cache_bytes_freed", cache_bytes);
    reply_json(reply, object);
    return 0;
}
