/* run/builtins/gc.c: `safesh gc`. It is not logged, so that it works on a full disk. */
#include "base/clock.h"
#include "run/builtins/builtin.h"
#include "run/builtins/temp_files.h"
#include "store/jobs.h"
#include "undo/journal/expiry.h"

#include <inttypes.h>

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
    const uint64_t jobs = jobs_expire(state, age), temp_files = temp_files_expire(state, age);
    if (!reply->call->json) {
        reply_line(reply, "requests removed: %" PRIu64 ", %.1f MiB freed", report.removed,
                   mebibytes(report.freed_bytes));
        reply_line(reply, "requests kept: %" PRIu64 ", in %.1f MiB", report.remaining,
                   mebibytes(report.remaining_bytes));
        if (jobs)
            reply_line(reply, "ended jobs removed: %" PRIu64, jobs);
        if (temp_files)
            reply_line(reply, "cached files and saved outputs removed: %" PRIu64, temp_files);
        return 0;
    }
    cJSON *object = json_object(reply->arena);
    json_add_count(object, "removed", report.removed);
    json_add_count(object, "freed_bytes", report.freed_bytes);
    json_add_count(object, "remaining", report.remaining);
    json_add_count(object, "remaining_bytes", report.remaining_bytes);
    json_add_count(object, "jobs_removed", jobs);
    json_add_count(object, "leftovers_removed", temp_files);
    reply_json(reply, object);
    return 0;
}
