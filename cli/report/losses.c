/* The part of the report on lost work and deletions, and on what has become of them since. */
#include "cli/report/scan.h"

#include "base/path.h"
#include "base/quote.h"
#include "git/commits.h"

#include <inttypes.h>
#include <sys/param.h>

enum { NAMED_FILES = 4, OFFERED_PATHS = 20 };

static struct key key_of_restored(const char *path, const struct state *state)
{
    struct key key = key_of_string(path);
    key.low += S_ISREG(state->mode) ? state->size : 0;
    return key;
}

static void note_restored(struct report_scan *scan, const char *undo_id)
{
    ARENA_SCOPED(arena);
    struct entry entry;
    struct error unread;
    if (entry_read(&arena, &scan->timeline.reply->journal, undo_id, &entry, &unread))
        VEC_EACH (change, &entry.changes)
            if (!change->disposable && change->after.mode)
                table_put(&scan->restored, key_of_restored(change->path, &change->after), 1);
}

static bool lists_path(const cJSON *paths, const char *path)
{
    JSON_EACH (item, paths)
        if (cJSON_IsString(item) && equals(item->valuestring, path))
            return true;
    return false;
}

/* How many of the files that it lost, or with no `lost` deleted, an undo of some paths has brought back. */
static uint64_t count_restored(const struct report_scan *scan, const char *id, const cJSON *lost)
{
    ARENA_SCOPED(arena);
    struct entry entry;
    struct error unread;
    if (!scan->restored.count || !entry_read(&arena, &scan->timeline.reply->journal, id, &entry, &unread))
        return 0;
    const cJSON *paths = json_member(lost, "paths");
    const bool all_listed = lost && json_count_of(lost, "files") == (uint64_t)cJSON_GetArraySize(paths);
    uint64_t count = 0;
    VEC_EACH (change, &entry.changes)
        count += table_get(&scan->restored, key_of_restored(change->path, &change->before.items->state)) &&
                 (all_listed ? lists_path(paths, path_from(change->path, scan->report->workspace))
                  : lost     ? S_ISREG(change->before.items->state.mode)
                             : change->deleted_precious);
    return count;
}

/* Says what has become of it, and offers the undo if that is still of use. */
static void add_remedy(struct arena *arena, const cJSON *record, uint64_t restored, uint64_t all,
                       struct report_row *row)
{
    const char *undone_by = json_string(record, "undone_by", NULL),
               *undo = json_string(record, "undo", "gone");
    row->settled = true;
    if (undone_by) {
        row->detail = arena_printf(arena, "%s, brought back by request %s", row->detail, undone_by);
    } else if (!is_among(undo, "undoable recording")) {
        row->detail = arena_printf(arena, "%s; no undo, since its record is %s", row->detail, undo);
    } else if (restored >= all) {
        row->detail = arena_printf(arena, "%s, brought back since", row->detail);
    } else {
        row->settled = false;
        row->action = arena_printf(arena, "safesh undo %s", row->id);
        if (restored)
            row->detail = arena_printf(arena, "%s, of which %" PRIu64 " came back", row->detail, restored);
    }
}

/* How many of the dropped `commits` a ref reaches again, as when the user has restored the branch. */
static uint64_t count_reached(const struct report_scan *scan, const cJSON *commits)
{
    const struct view *view = &scan->timeline.reply->session->view;
    uint64_t count = 0;
    JSON_EACH (commit, commits) {
        ARENA_SCOPED(arena);
        const char *tip = arena_printf(&arena, "%s\n", cJSON_IsString(commit) ? commit->valuestring : "");
        struct git_commits itself = {0}, unreached = {0};
        count +=
            git_commits_list(&arena, view, view->workspace, "--max-count=1 --not --all", tip, &unreached) &&
            !unreached.count &&
            git_commits_list(&arena, view, view->workspace, "--max-count=1", tip, &itself) && itself.count;
    }
    return count;
}

/* Later work stands in the way of undoing all that a git command did, but not of bringing its losses back. */
static void narrow_remedy(struct arena *arena, const struct report_scan *scan, const cJSON *lost,
                          struct report_row *row)
{
    const cJSON *paths = json_member(lost, "paths");
    const char *commit = cJSON_GetStringValue(cJSON_GetArrayItem(json_member(lost, "commits"), 0));
    if (commit) {
        row->detail =
            arena_printf(arena, "%s; `git branch rescued %.12s` also keeps it", row->detail, commit);
        return;
    }
    if (json_count_of(lost, "files") > OFFERED_PATHS)
        return;
    row->action = arena_printf(arena, "%s --", row->action);
    JSON_EACH (path, paths) {
        const char *whole =
            path_join(arena, scan->report->workspace, cJSON_IsString(path) ? path->valuestring : "");
        row->action =
            arena_printf(arena, "%s %s", row->action,
                         quote_word(arena, path_from(whole, scan->timeline.reply->session->gate.cwd)));
    }
}

static void add_loss(struct arena *arena, struct report_scan *scan, const cJSON *record,
                     struct report_row row)
{
    const cJSON *lost = json_member(record, "lost"), *commits = json_member(lost, "commits");
    const uint64_t files = json_count_of(lost, "files"), all = files + (uint64_t)cJSON_GetArraySize(commits);
    const bool is_open =
        !json_member(record, "undone_by") && equals(json_string(record, "undo", ""), "undoable");
    row.detail = json_string(lost, "what", "");
    row.weight = files < all ? UINT32_MAX : json_count_of(lost, "bytes");
    add_remedy(arena, record,
               is_open ? MIN(count_restored(scan, row.id, lost), files) + count_reached(scan, commits) : 0,
               all, &row);
    const struct strings argv = scan_argv_of(arena, record);
    if (row.action && scan->changed_later && strings_contain(&argv, "git"))
        narrow_remedy(arena, scan, lost, &row);
    scan_add_row(scan, TOPIC_LOST, row.id, row);
}

/* False if it deleted only build output and git's own files. `summary` is NULL if the entry is gone. */
static bool add_deletion(struct arena *arena, struct report_scan *scan, const cJSON *record,
                         const struct entry_summary *summary, struct report_row row)
{
    const uint64_t files =
        summary ? summary->deleted_precious : json_count_of(json_member(record, "changes"), "deleted");
    if (!files)
        return false;
    row.weight = summary ? files : 0;
    row.detail =
        arena_printf(arena, "%" PRIu64 " %s%s", files, summary ? "file" : "path", files == 1 ? "" : "s");
    row.settled = cJSON_IsTrue(json_member(record, "swap")) && !json_member(record, "undone_by");
    if (row.settled)
        row.detail = arena_printf(arena, "%s, which git keeps", row.detail);
    else
        add_remedy(arena, record, count_restored(scan, row.id, NULL), files, &row);
    scan_add_row(scan, TOPIC_DELETED,
                 arena_printf(arena, "%s\n%s\n%s", json_string(record, "cwd", ""), row.subject, row.detail),
                 row);
    return true;
}

void losses_add(struct arena *arena, struct report_scan *scan, const cJSON *logged, struct report_row row)
{
    if (json_member(logged, "exit") && !json_member(logged, "changes"))
        return;
    const cJSON *record = timeline_record(arena, &scan->timeline, logged);
    struct entry_summary summary;
    struct error unread;
    const bool recorded =
        entry_read_summary(arena, &scan->timeline.reply->journal, row.id, &summary, &unread);
    if (recorded && summary.is_undo && !json_member(record, "undone_by"))
        note_restored(scan, row.id);
    if (json_member(record, "lost"))
        add_loss(arena, scan, record, row);
    if (add_deletion(arena, scan, record, recorded ? &summary : NULL, row) || json_member(record, "lost"))
        chart_add(&scan->report->chart, row.time, MARK_DELETED);
    scan->changed_later = true;
}

void losses_name_deleted(const struct reply *reply, struct report_row *row)
{
    ARENA_SCOPED(arena);
    struct entry entry = {0};
    struct error error;
    struct strings names = {0};
    if (!row->weight || !entry_read(&arena, &reply->journal, row->id, &entry, &error))
        return;
    VEC_EACH (change, &entry.changes) {
        if (names.count < NAMED_FILES && change->deleted_precious)
            strings_add(
                &arena, &names,
                scan_shorten(&arena, quote_word(&arena, reply_path(reply, change->path)), SUBJECT_BYTES));
    }
    /* An entry of version 1 has only the count. */
    if (names.count)
        row->detail = arena_printf(reply->arena, "%s: %s%s", row->detail, strings_join(&arena, &names, ", "),
                                   names.count < row->weight ? ", ..." : "");
}
