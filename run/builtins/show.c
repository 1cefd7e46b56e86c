/* run/builtins/show.c: `safesh show`. */
#include "base/path.h"
#include "run/builtins/builtin.h"
#include "run/builtins/diff.h"
#include "run/builtins/listing.h"
#include "run/builtins/timeline.h"
#include "store/audit.h"

#include <errno.h>

enum { JOB_LINES = 200 };

struct record_search {
    struct timeline timeline;
    const char *id;
    cJSON *record; /* NULL until it is found. */
};

static void consider(void *context, const cJSON *logged)
{
    struct record_search *search = context;
    ARENA_SCOPED(scratch);
    if (!json_member(logged, "answer") && equals(json_string(logged, "id", ""), search->id))
        search->record = timeline_record(search->timeline.reply->arena, &search->timeline, logged);
    else
        timeline_record(&scratch, &search->timeline, logged);
}

/* NULL for a folder in which only names changed, and for what came and went. */
static const char *action_of(const struct entry *entry, const struct change *change)
{
    const struct state *before = &change->before.items->state, *after = &change->after;
    if (entry->summary.running)
        return S_ISDIR(before->mode) ? NULL : "touched";
    if (!before->mode)
        return after->mode ? "made" : NULL;
    if (!after->mode)
        return "deleted";
    return S_ISDIR(before->mode) && before->mode == after->mode ? NULL : "changed";
}

static struct listing list_changes(const struct reply *reply, const struct entry *entry,
                                   const struct strings *paths)
{
    struct listing listing = {0};
    size_t major = 0;
    VEC_EACH (change, &entry->changes) {
        struct row row = {action_of(entry, change), change->path,
                          .minor =
                              !paths->count && listing_is_minor(reply, change->path, change->disposable)};
        if (!row.action || (paths->count && !path_within_any(change->path, paths)))
            continue;
        if (reply->call->diff && !row.minor && major++ < listing_limit(reply))
            diff_describe(reply, entry, change, &row);
        VEC_PUSH(reply->arena, &listing, row);
    }
    return listing;
}

static void print_text(const struct reply *reply, const cJSON *record, const struct entry *entry,
                       const struct listing *listing)
{
    if (reply->call->tail)
        jobs_print(reply, record, true);
    reply_line(reply, "%s", timeline_line(reply->arena, record));
    static const char *const details[] = {"cwd", "reason", "error", "undone_by"};
    for (size_t i = 0; i < COUNT_OF(details); i++)
        if (json_string(record, details[i], NULL))
            reply_line(reply, "%s: %s", details[i], json_string(record, details[i], NULL));
    if (entry->summary.interrupted)
        reply_line(reply, "safesh was killed during it, so this may include later changes");
    listing_print(reply, listing);
    if (!listing->count)
        reply_line(reply, "the journal holds no change of it%s", entry->changes.count ? " there" : "");
    if (!reply->call->tail)
        jobs_print(reply, record, false);
}

static bool find(const struct reply *reply, const char *id, cJSON **record, struct entry *entry,
                 struct error *error)
{
    if (!id)
        return fail(error, "name a request by its id, as `safesh log` shows it");
    struct record_search search = {.timeline = {.reply = reply}, .id = id};
    if (!audit_back_to(reply->session->view.state, id, consider, &search, error))
        return false;
    const bool recorded = entry_read(reply->arena, &reply->journal, id, entry, error);
    if (!recorded && errno != ENOENT)
        return false;
    if (!recorded)
        *entry = (struct entry){0};
    *record = search.record;
    if (!*record && recorded) { /* The log was rotated. */
        *record = json_object(reply->arena);
        json_add_string(*record, "id", id);
    }
    return *record || fail(error, "this workspace has no request %s; see safesh log", id);
}

int builtin_show(const struct reply *reply)
{
    const char *id;
    struct strings paths = {0};
    cJSON *record;
    struct entry entry = {0};
    struct error error;
    if (!reply_operands(reply, &id, &paths, &error) || !find(reply, id, &record, &entry, &error) ||
        !jobs_describe(reply, id, JOB_LINES, record, &error))
        return reply_failure(reply, &error);
    const struct listing listing = list_changes(reply, &entry, &paths);
    if (reply->call->json) {
        listing_add_json(reply, &listing, record, "paths");
        reply_json(reply, record);
    } else {
        print_text(reply, record, &entry, &listing);
    }
    return 0;
}
