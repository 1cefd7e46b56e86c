#include "undo/restore/history.h"

#include "base/quote.h"
#include "base/text.h"
#include "store/audit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int compare_path(const void *path, const void *change)
{
    return strcmp(path, ((const struct change *)change)->path);
}

const struct change *past_change(const struct past *past, const char *path)
{
    const struct change *changes = past->entry.changes.items;
    return changes ? bsearch(path, changes, past->entry.changes.count, sizeof *changes, compare_path) : NULL;
}

bool past_is_partial_undo(const struct past *past)
{
    const struct entry_summary *summary = &past->entry.summary;
    return summary->is_undo && !summary->running && (summary->interrupted || summary->undoes.count == 0);
}

bool history_load(const struct history *history, struct past *past, struct error *error)
{
    if (past->loaded)
        return true;
    past->loaded = true;
    struct entry entry = {0};
    if (!entry_read(history->arena, history->journal, past->entry.summary.id, &entry, error))
        return errno == ENOENT && past->entry.summary.running; /* It has ended with no change. */
    past->entry = entry;
    return true;
}

/* `*added` is NULL if the request turns out to have left no entry. */
static bool add(struct history *history, const char *id, struct past **added, struct error *error)
{
    struct past past = {0};
    *added = NULL;
    if (!entry_read_summary(history->arena, history->journal, id, &past.entry.summary, error))
        return errno == ENOENT;
    VEC_PUSH(history->arena, &history->requests, past);
    *added = &history->requests.items[history->requests.count - 1];
    return true;
}

static bool is_next_to_undo(const struct past *past)
{
    const struct entry_summary *summary = &past->entry.summary;
    return !past->undone && !summary->is_undo &&
           (summary->running || summary->made + summary->changed + summary->deleted > 0);
}

/* What the audit log says of the requests from `since` on. */
struct audit_scan {
    struct arena *arena;
    const struct strings *ids; /* Those with an entry. */
    const char *since, *expired;
    bool found;
};

static void scan_request(void *context, const cJSON *request)
{
    struct audit_scan *audit_scan = context;
    const char *id = json_string(request, "id", "");
    audit_scan->found |= equals(id, audit_scan->since);
    if (!audit_scan->expired && cJSON_HasObjectItem(request, "changes") &&
        !strings_contain(audit_scan->ids, id))
        audit_scan->expired = arena_string(audit_scan->arena, id);
}

/* A request that changed nothing has no entry, so `*since` moves on to the next that has one. */
static bool skip_idle(const struct history *history, const struct strings *ids, const char **since,
                      struct error *error)
{
    struct audit_scan audit_scan = {history->arena, ids, .since = *since};
    if (!audit_back_to(history->journal->view->state, *since, scan_request, &audit_scan, error))
        return false;
    if (audit_scan.expired)
        return fail(
            error,
            "the record of request %s has expired, so nothing was undone: give --since a later request",
            audit_scan.expired);
    if (!audit_scan.found)
        return true;
    VEC_EACH (id, ids) {
        if (strverscmp(*id, *since) >= 0) {
            *since = *id;
            break;
        }
    }
    return true;
}

struct server_scan {
    struct arena *arena;
    const char *server;
    struct strings ids;
};

static void add_if_servers(void *context, const cJSON *request)
{
    struct server_scan *scan = context;
    /* A server's name starts with its client's pid, which is also a parent of that client's hooks. */
    const char *client = arena_copy(scan->arena, scan->server, strcspn(scan->server, "-"));
    if (equals(json_string(request, "server", ""), scan->server) ||
        is_among(client, json_string(request, "parents", "")))
        strings_add(scan->arena, &scan->ids, arena_string(scan->arena, json_string(request, "id", "")));
}

/* Those of `ids` that an undo with no id may pick, sorted. */
static bool find_eligible(const struct history *history, const char *server, const struct strings *ids,
                          struct strings *eligible, struct error *error)
{
    struct server_scan scan = {history->arena, .server = server};
    if (!server)
        strings_extend(history->arena, &scan.ids, ids);
    else if (ids->count &&
             !audit_back_to(history->journal->view->state, ids->items[0], add_if_servers, &scan, error))
        return false;
    strings_sort(&scan.ids);
    *eligible = scan.ids;
    return true;
}

/* Newest first, since an undo counts only while it is not undone itself. */
static bool read_back_to(struct history *history, const struct restore_options *options, struct error *error)
{
    const char *sought = options->id;
    struct strings ids, eligible = {0}, undone = {0};
    if (!journal_ids(history->arena, history->journal, &ids, error) ||
        (!sought && !find_eligible(history, options->server, &ids, &eligible, error)) ||
        (options->since && sought && !skip_idle(history, &ids, &sought, error)))
        return false;
    const bool known = !sought || strings_contain(&ids, sought);
    for (size_t left = ids.count; known && left > 0; left--) {
        struct past *past;
        if (!add(history, ids.items[left - 1], &past, error))
            return false;
        if (!past)
            continue;
        past->undone = strings_contain(&undone, past->entry.summary.id);
        if (sought ? equals(past->entry.summary.id, sought)
                   : is_next_to_undo(past) && strings_sorted_contain(&eligible, past->entry.summary.id))
            return true;
        if (!past->undone && !past->entry.summary.interrupted)
            strings_extend(history->arena, &undone, &past->entry.summary.undoes);
    }
    if (!sought)
        return fail(error, "nothing to undo%s",
                    options->server ? " among your own changes: give an id from the log to undo another's"
                                    : "");
    return fail(error, "request %s has nothing to undo: it changed no file, or its record has expired",
                quote_visible(history->arena, sought));
}

/* Undos that were killed just now are left out: this one finishes their work. */
static bool choose(struct history *history, bool since, struct error *error)
{
    struct past *const first = &history->requests.items[history->requests.count - 1];
    bool resumes = true;
    VEC_EACH (past, &history->requests) {
        const struct entry_summary *summary = &past->entry.summary;
        resumes = resumes && summary->is_undo && summary->interrupted;
        past->chosen = past == first || (since && !resumes);
        if (past->chosen && summary->running)
            return fail(error,
                        "request %s is still running: undo it once it has ended (`safesh stop %s` ends a "
                        "job), or name another id from `safesh log`, without --since",
                        summary->id, summary->id);
    }
    return true;
}

static bool add_older(struct history *history, struct error *error)
{
    const char *first = history->requests.items[history->requests.count - 1].entry.summary.id;
    uint64_t start = UINT64_MAX;
    VEC_EACH (past, &history->requests)
        start = past->chosen ? MIN(start, past->entry.summary.start_ns) : start;
    struct strings ids;
    if (!journal_ids_since(history->arena, history->journal, start, &ids, error))
        return false;
    for (size_t left = ids.count; left > 0; left--) {
        struct past *past;
        if (strverscmp(ids.items[left - 1], first) < 0 && !add(history, ids.items[left - 1], &past, error))
            return false;
    }
    return true;
}

static void sort_oldest_first(struct history *history)
{
    struct past *low = history->requests.items, *high = low + history->requests.count - 1;
    for (; low < high; low++, high--) {
        const struct past kept = *low;
        *low = *high;
        *high = kept;
    }
    for (history->first = history->requests.items; !history->first->chosen;)
        history->first++;
}

static bool load_overlapping(struct history *history, struct error *error)
{
    uint64_t start = UINT64_MAX, end = 0;
    VEC_EACH (past, &history->requests) {
        if (past->chosen) {
            start = MIN(start, past->entry.summary.start_ns);
            end = MAX(end, past->entry.summary.end_ns);
        }
    }
    VEC_EACH (past, &history->requests) {
        const struct entry_summary *summary = &past->entry.summary;
        const bool overlaps = summary->running || (summary->start_ns <= end && summary->end_ns >= start);
        if ((past->chosen || overlaps || past_is_partial_undo(past)) && !history_load(history, past, error))
            return false;
    }
    return true;
}

bool history_read(struct history *history, const struct restore_options *options, struct error *error)
{
    if (!read_back_to(history, options, error) || !choose(history, options->since, error) ||
        !add_older(history, error))
        return false;
    sort_oldest_first(history);
    return load_overlapping(history, error);
}
