#include "cli/report/summary.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/table.h"
#include "cli/report/delivered.h"
#include "git/commits.h"
#include "run/builds.h"
#include "run/builtins/period.h"
#include "run/builtins/timeline.h"
#include "run/notify.h"
#include "run/output/messages.h"
#include "store/approvals.h"
#include "store/audit.h"
#include "store/jobs.h"
#include "undo/journal/space.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SUBJECT_BYTES = 200,
    DETAIL_BYTES = 300,
    NAMED_FILES = 4,
    OFFERED_PATHS = 20,
    REMEMBERED_PASSES = 20000
};

const struct topic_label topic_labels[TOPIC_COUNT] = {
    [TOPIC_WAITING] = {"waiting", "Waiting for you", .tone = TONE_ATTENTION},
    [TOPIC_LOST] = {"lost", "Lost work", .tone = TONE_TROUBLE},
    [TOPIC_NOTES] = {"notes", "The agent's notes", TONE_PLAIN, "note", "notes"},
    [TOPIC_COMMITS] = {"commits", "Commits", TONE_PLAIN, "commit", "commits"},
    [TOPIC_BRANCHES] = {"branches", "Branches", TONE_PLAIN, "branch", "branches"},
    [TOPIC_PUSHES] = {"pushes", "Pushes", TONE_PLAIN, "push", "pushes"},
    [TOPIC_PULL_REQUESTS] = {"pull_requests", "Pull requests", TONE_PLAIN, "pull request", "pull requests"},
    [TOPIC_CHANGED] = {"changed", "Changed files", TONE_PLAIN, "changed file", "changed files"},
    [TOPIC_RUNS_OUTSIDE] = {"runs_outside", "Your own tools will run these", .tone = TONE_ATTENTION},
    [TOPIC_DELETED] = {"deleted", "Deletions", .tone = TONE_PLAIN},
    [TOPIC_JOBS] = {"jobs", "Still running", .tone = TONE_PLAIN},
    [TOPIC_LIMITS] = {"limits", "Limits hit", .tone = TONE_TROUBLE},
    [TOPIC_FAILED] = {"failed", "Still failing", .tone = TONE_TROUBLE},
    [TOPIC_REFUSED] = {"refused", "Refused", .tone = TONE_PLAIN},
    [TOPIC_PACKAGES] = {"packages", "New packages", .tone = TONE_PLAIN},
    [TOPIC_HOSTS] = {"hosts", "Hosts", .tone = TONE_PLAIN},
};

/* What became of a request, beyond its own record. */
enum followup {
    FOLLOWUP_NONE,
    FOLLOWUP_WAITING,
    FOLLOWUP_APPROVED,
    FOLLOWUP_REJECTED,
    FOLLOWUP_JOB_WITHOUT_FAULT
};

struct scan {
    struct arena *arena;
    struct report *report;
    struct timeline timeline;
    uint64_t first_id;
    bool changed_later; /* Than the request in hand. */
    struct ref_moves moves;
    struct table restored;  /* What later undos brought back: by path and size. */
    struct table groups;    /* A row's number in its section, from 1. */
    struct table followups; /* By id. */
    struct table passes;    /* Commands that have passed, later than the request in hand. */
};

/* Each is a multiple of the one before, so that bars merge without being split. */
static time_t next_width(time_t seconds)
{
    static const time_t widths[] = {5, 10, 30, 60, 300, 600, 1800, 3600, 10800, 21600};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (widths[i] > seconds)
            return widths[i];
    return seconds * 2;
}

static size_t bar_of(const struct chart *chart, time_t time)
{
    return (size_t)MAX(chart->last / chart->bar_seconds - time / chart->bar_seconds, 0);
}

static void widen(struct chart *chart)
{
    const struct chart narrow = *chart;
    chart->bar_seconds = next_width(narrow.bar_seconds);
    memset(chart->bars, 0, sizeof chart->bars);
    for (size_t bar = 0; bar < chart_length(&narrow); bar++)
        for (enum mark mark = 0; mark < MARK_COUNT; mark++)
            chart->bars[bar_of(chart, chart_bar_start(&narrow, bar))][mark] += narrow.bars[bar][mark];
}

void chart_add(struct chart *chart, time_t time, enum mark mark)
{
    if (chart->bar_seconds < 1)
        *chart = (struct chart){.first = time, .last = time, .bar_seconds = 1};
    while (bar_of(chart, time) >= CHART_BARS)
        widen(chart);
    chart->first = MIN(chart->first, time);
    chart->bars[bar_of(chart, time)][mark]++;
    chart->totals[mark]++;
}

size_t chart_length(const struct chart *chart)
{
    return bar_of(chart, chart->first) + 1;
}

time_t chart_bar_start(const struct chart *chart, size_t bar)
{
    return (chart->last / chart->bar_seconds - (time_t)bar) * chart->bar_seconds;
}

uint64_t chart_requests(const uint64_t marks[MARK_COUNT])
{
    return marks[MARK_PASSED] + marks[MARK_FAILED] + marks[MARK_REFUSED];
}

static struct report_row row_of(const cJSON *record)
{
    return (struct report_row){.id = json_string(record, "id", ""),
                               .subject = json_string(record, "label", json_string(record, "command", "")),
                               .time = clock_read_stamp(json_string(record, "time", ""))};
}

static const char *shorten(struct arena *arena, const char *string, size_t limit)
{
    return message_shorten(arena, string, strlen(string), limit);
}

/* Rows of one topic with the same `group` become one. */
static void add_row(struct scan *scan, enum topic topic, const char *group, struct report_row row)
{
    ARENA_SCOPED(scratch);
    struct report_section *section = &scan->report->sections[topic];
    const struct key key = key_of_string(arena_printf(&scratch, "%d %d %s", topic, row.settled, group));
    const uint64_t number = table_get(&scan->groups, key);
    section->total++;
    section->open += !row.settled;
    if (number) {
        section->rows.items[number - 1].count++;
    } else if (section->rows.count < REPORT_MAX_ROWS) {
        /* Nobody should approve what they cannot see. */
        const bool whole = topic == TOPIC_WAITING || topic == TOPIC_NOTES;
        row.id = arena_string(scan->arena, row.id);
        row.subject = shorten(scan->arena, row.subject, whole ? SIZE_MAX : SUBJECT_BYTES);
        row.detail = shorten(scan->arena, row.detail, whole ? SIZE_MAX : DETAIL_BYTES);
        row.action = row.action ? arena_string(scan->arena, row.action) : NULL;
        row.output = row.output ? arena_string(scan->arena, row.output) : NULL;
        row.count = 1;
        VEC_PUSH(scan->arena, &section->rows, row);
        table_put(&scan->groups, key, section->rows.count);
    }
}

static const char *describe_question(struct arena *arena, const struct approval *entry, const char *workspace)
{
    struct text text = {.arena = arena};
    text_printf(&text, "%s (%s)", entry->reason, entry->code);
    if (entry->meaning)
        text_printf(&text, "; it means: %s", entry->meaning);
    if (entry->cwd && !entry->grant && !equals(entry->cwd, quote_word(arena, workspace)))
        text_printf(&text, "; in %s", entry->cwd);
    if (entry->input || entry->packages)
        text_printf(&text, "; `safesh pending` shows its %s", entry->input ? "input" : "packages");
    return text_string(&text);
}

static bool add_waiting(struct scan *scan, const char *state, struct error *error)
{
    ARENA_SCOPED(arena);
    struct approvals entries = {0};
    if (!approvals_pending(&arena, state, &entries, error))
        return false;
    VEC_EACH (entry, &entries) {
        table_put(&scan->followups, key_of_string(entry->id), FOLLOWUP_WAITING);
        add_row(scan, TOPIC_WAITING, entry->id,
                (struct report_row){entry->id, entry->command ? entry->command : entry->program,
                                    describe_question(&arena, entry, scan->report->workspace),
                                    arena_printf(&arena, "safesh approve %s", entry->id),
                                    .time = clock_read_stamp(entry->time)});
    }
    return true;
}

static bool add_jobs(struct scan *scan, const char *state, struct error *error)
{
    ARENA_SCOPED(arena);
    struct jobs jobs = {0};
    if (!jobs_list(&arena, state, &jobs, error))
        return false;
    VEC_EACH (job, &jobs) {
        if (job->state == JOB_RUNNING || job->state == JOB_STOPPED)
            table_put(&scan->followups, key_of_string(job->id), FOLLOWUP_JOB_WITHOUT_FAULT);
        struct report_row row = row_of(job->record);
        row.detail = arena_printf(&arena, "`safesh show %s` has its output", job->id);
        row.action = arena_printf(&arena, "safesh stop %s", job->id);
        if (job->state == JOB_RUNNING)
            add_row(scan, TOPIC_JOBS, job->id, row);
    }
    return true;
}

static void add_refusal(struct arena *arena, struct scan *scan, const cJSON *record, struct report_row row)
{
    const enum followup followup = (enum followup)table_get(&scan->followups, key_of_string(row.id));
    const char *code = json_string(record, "code", "");
    if (followup == FOLLOWUP_WAITING) {
        VEC_EACH (waiting, &scan->report->sections[TOPIC_WAITING].rows)
            if (equals(waiting->id, row.id) && json_member(record, "label"))
                waiting->subject = arena_string(scan->arena, row.subject);
        return;
    }
    /* The agent mends its own syntax, and the reason speaks to it, so one example of each code is enough. */
    const bool is_syntax = starts_with(code, "syntax.");
    row.detail = arena_printf(arena, "%s (%s)",
                              is_syntax ? "outside the grammar" : json_string(record, "reason", ""), code);
    row.settled = followup == FOLLOWUP_APPROVED || followup == FOLLOWUP_REJECTED;
    if (row.settled)
        row.detail = arena_printf(arena, "you %s it: %s",
                                  followup == FOLLOWUP_APPROVED ? "approved" : "rejected", row.detail);
    row.settled |= is_syntax;
    add_row(scan, starts_with(code, "limit.") ? TOPIC_LIMITS : TOPIC_REFUSED,
            is_syntax ? code : arena_printf(arena, "%s %s", code, row.subject), row);
}

static const char *describe_failure(struct arena *arena, const cJSON *record)
{
    if (!json_member(record, "exit"))
        return "unfinished: it is still running, or safesh was killed";
    if (json_member(record, "limit"))
        return arena_printf(arena, "stopped by %s after %" PRIu64 " s", json_string(record, "limit", ""),
                            json_count_of(record, "duration_ms") / 1000);
    return json_string(record, "error", arena_printf(arena, "exit %" PRIu64, json_count_of(record, "exit")));
}

/* Older records may lack it. */
static struct strings argv_of(struct arena *arena, const cJSON *record)
{
    struct strings argv = {0};
    JSON_EACH (word, json_member(record, "argv"))
        if (cJSON_IsString(word))
            strings_add(arena, &argv, word->valuestring);
    return argv.count ? argv : strings_split(arena, json_string(record, "command", ""), " ");
}

static enum mark add_result(struct arena *arena, struct scan *scan, const cJSON *record,
                            struct report_row row)
{
    const struct strings argv = argv_of(arena, record), names = builds_names(arena, &argv);
    const char *cwd = json_string(record, "cwd", ""), *limit = json_string(record, "limit", NULL);
    const char *group = arena_printf(arena, "%s\n%s", cwd, names.items[0]);
    const bool ended = json_member(record, "exit");
    if (!limit && ended && json_count_of(record, "exit") == 0) {
        if (scan->passes.count < REMEMBERED_PASSES)
            table_put(&scan->passes, key_of_string(group), 1);
        return MARK_PASSED;
    }
    /* A client need not say that its file tool has ended. */
    if (!limit && (table_get(&scan->followups, key_of_string(row.id)) == FOLLOWUP_JOB_WITHOUT_FAULT ||
                   (!ended && json_member(record, "tool"))))
        return MARK_PASSED;
    VEC_EACH (name, &names)
        row.settled |=
            table_get(&scan->passes, key_of_string(arena_printf(arena, "%s\n%s", cwd, *name))) != 0;
    row.detail =
        arena_printf(arena, "%s%s", describe_failure(arena, record), row.settled ? "; it passed later" : "");
    row.output = row.settled ? NULL : json_string(record, "output", NULL);
    if (limit)
        add_row(scan, TOPIC_LIMITS, arena_printf(arena, "%s %s", limit, group), row);
    else if (!row.settled && builds_include(&argv))
        add_row(scan, TOPIC_FAILED, group, row);
    return MARK_FAILED;
}

static struct key key_of_restored(const char *path, const struct state *state)
{
    struct key key = key_of_string(path);
    key.low += S_ISREG(state->mode) ? state->size : 0;
    return key;
}

static void note_restored(struct scan *scan, const char *undo_id)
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
static uint64_t count_restored(const struct scan *scan, const char *id, const cJSON *lost)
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

/* As when the user has made the branch again. */
static uint64_t count_reached(const struct scan *scan, const cJSON *commits)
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
static void narrow_remedy(struct arena *arena, const struct scan *scan, const cJSON *lost,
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

static void add_loss(struct arena *arena, struct scan *scan, const cJSON *record, struct report_row row)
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
    const struct strings argv = argv_of(arena, record);
    if (row.action && scan->changed_later && strings_contain(&argv, "git"))
        narrow_remedy(arena, scan, lost, &row);
    add_row(scan, TOPIC_LOST, row.id, row);
}

/* False if it deleted nothing but build output and git's own files. `summary` is NULL if the entry is gone.
 */
static bool add_deletion(struct arena *arena, struct scan *scan, const cJSON *record,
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
    add_row(scan, TOPIC_DELETED,
            arena_printf(arena, "%s\n%s\n%s", json_string(record, "cwd", ""), row.subject, row.detail), row);
    return true;
}

static void add_changes(struct arena *arena, struct scan *scan, const cJSON *logged, struct report_row row)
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

static const char *copy_member(struct arena *arena, const cJSON *object, const char *name)
{
    const char *value = json_string(object, name, NULL);
    return value ? arena_string(arena, value) : NULL;
}

static void add_deliveries(struct arena *arena, struct scan *scan, const cJSON *record, struct report_row row)
{
    JSON_EACH (ref, json_member(record, "refs")) {
        const struct strings argv = argv_of(arena, record);
        const struct logged_move move = {
            copy_member(scan->arena, ref, "git_dir"), copy_member(scan->arena, ref, "ref"),
            copy_member(scan->arena, ref, "before"),  copy_member(scan->arena, ref, "after"),
            arena_string(scan->arena, row.id),        row.time,
            strings_contain(&argv, "commit")};
        if (move.git_dir && move.name)
            VEC_PUSH(scan->arena, &scan->moves, move);
    }
    JSON_EACH (push, json_member(record, "pushed")) {
        const char *ref = json_string(push, "ref", ""), *commit = json_string(push, "commit", "");
        row.subject = arena_printf(arena, "%s %s", json_string(push, "remote", ""),
                                   starts_with(ref, "refs/heads/") ? ref + strlen("refs/heads/") : ref);
        row.detail = commit[strspn(commit, "0")] ? arena_printf(arena, "at %.9s", commit) : "deleted there";
        add_row(scan, TOPIC_PUSHES, row.subject, row);
    }
    row.detail = "";
    JSON_EACH (address, json_member(record, "pull_requests"))
        if ((row.subject = cJSON_GetStringValue(address)))
            add_row(scan, TOPIC_PULL_REQUESTS, row.subject, row);
    if ((row.subject = json_string(record, "note", NULL)))
        add_row(scan, TOPIC_NOTES, row.subject, row);
}

static void add_packages(struct arena *arena, struct scan *scan, const cJSON *record, struct report_row row)
{
    const char *command = row.subject, *unchecked = json_string(record, "malware_unchecked", NULL);
    if (unchecked) {
        row.detail = arena_printf(arena, "its packages were not checked for malware: %s", unchecked);
        add_row(scan, TOPIC_PACKAGES, command, row);
    }
    JSON_EACH (package, json_member(record, "packages")) {
        const char *version = json_string(package, "version", "");
        row.subject =
            arena_printf(arena, "%s%s%s", json_string(package, "package", ""), *version ? "@" : "", version);
        row.detail = arena_printf(arena, "by `%s`: %s", command, json_string(package, "reason", ""));
        add_row(scan, TOPIC_PACKAGES, row.subject, row);
    }
}

static void add_hosts(struct arena *arena, struct scan *scan, const cJSON *hosts, const char *verb,
                      struct report_row row)
{
    row.detail = arena_printf(arena, "%s `%s`", verb, row.subject);
    JSON_EACH (host, hosts) {
        row.subject = cJSON_GetStringValue(host);
        if (row.subject)
            add_row(scan, TOPIC_HOSTS, arena_printf(arena, "%s %s", verb, row.subject), row);
    }
}

static void add_run(struct arena *arena, struct scan *scan, const cJSON *record, struct report_row row)
{
    const enum mark mark = add_result(arena, scan, record, row);
    chart_add(&scan->report->chart, row.time, mark);
    add_changes(arena, scan, record, row);
    add_deliveries(arena, scan, record, row);
    add_packages(arena, scan, record, row);
    add_hosts(arena, scan, json_member(record, "hosts"), "reached by", row);
    add_hosts(arena, scan, json_member(record, "hosts_refused"), "refused to", row);
}

static void add_record(void *context, const cJSON *record)
{
    ARENA_SCOPED(arena);
    struct scan *scan = context;
    const struct report_row row = row_of(record);
    const char *answer = json_string(record, "answer", NULL);
    if (strtoull(row.id, NULL, 10) < scan->first_id)
        return;
    if (answer) {
        const bool rejected = equals(answer, approval_status_name(APPROVAL_REJECTED));
        if (!table_get(&scan->followups, key_of_string(row.id)))
            table_put(&scan->followups, key_of_string(row.id),
                      rejected ? FOLLOWUP_REJECTED : FOLLOWUP_APPROVED);
    } else if (equals(json_string(record, "decision", ""), decision_name(DECISION_ALLOW))) {
        add_run(&arena, scan, record, row);
    } else {
        chart_add(&scan->report->chart, row.time, MARK_REFUSED);
        add_refusal(&arena, scan, record, row);
    }
}

static int compare_urgency(const void *left, const void *right)
{
    const struct report_row *a = left, *b = right;
    if (a->settled != b->settled)
        return a->settled - b->settled;
    if (a->weight + a->count != b->weight + b->count)
        return a->weight + a->count > b->weight + b->count ? -1 : 1;
    return strverscmp(b->id, a->id);
}

/* The log is masked already, but held requests and commits are not. */
static void finish_section(const struct reply *reply, struct report_section *section, bool by_urgency,
                           size_t rows)
{
    if (section->rows.count && by_urgency)
        qsort(section->rows.items, section->rows.count, sizeof *section->rows.items, compare_urgency);
    section->rows.count = MIN(section->rows.count, rows);
    section->left_out = section->total;
    VEC_EACH (row, &section->rows) {
        section->left_out -= row->count;
        row->subject = secrets_mask(reply->secrets, reply->arena, row->subject);
        row->detail = secrets_mask(reply->secrets, reply->arena, row->detail);
    }
}

static void name_deleted_files(const struct reply *reply, struct report_row *row)
{
    ARENA_SCOPED(arena);
    struct entry entry = {0};
    struct error error;
    struct strings names = {0};
    if (!row->weight || !entry_read(&arena, &reply->journal, row->id, &entry, &error))
        return;
    VEC_EACH (change, &entry.changes) {
        if (names.count < NAMED_FILES && change->deleted_precious)
            strings_add(&arena, &names,
                        shorten(&arena, quote_word(&arena, reply_path(reply, change->path)), SUBJECT_BYTES));
    }
    row->detail = arena_printf(reply->arena, "%s: %s%s", row->detail, strings_join(&arena, &names, ", "),
                               names.count < row->weight ? ", ..." : "");
}

static void add_warnings(const struct reply *reply, struct report *report)
{
    struct arena *arena = reply->arena;
    const char *full = space_describe_full(arena, &reply->journal);
    struct text failure = {.arena = arena};
    struct error unread;
    if (full)
        strings_add(arena, &report->warnings, full);
    if (reply->session->config.notify.command.count &&
        file_read(path_join(arena, reply->session->view.state, NOTIFY_FAILURE), sizeof unread.text, &failure,
                  &unread))
        strings_add(arena, &report->warnings,
                    arena_printf(arena, "the last notification was not sent: %s", text_string(&failure)));
    report->dropped = space_describe_dropped(arena, &reply->journal);
}

bool report_gather(struct arena *arena, const struct session *session, struct report_query query,
                   struct report *report, struct error *error)
{
    const char *state = session->view.state, *first;
    *report = (struct report){.workspace = session->view.workspace};
    const struct reply reply = {.arena = arena,
                                .session = session,
                                .journal = journal_of(arena, &session->config, &session->view),
                                .cwd = report->workspace,
                                .secrets = secrets_open(arena, &session->config, &session->view)};
    if (!period_first_id(arena, state, query.since, &first, error))
        return false;
    struct scan scan = {arena, report, .timeline = {.reply = &reply},
                        .first_id = first ? strtoull(first, NULL, 10) : 0};
    const bool read = add_waiting(&scan, state, error) && add_jobs(&scan, state, error) &&
                      (!first || audit_back_to(state, first, add_record, &scan, error)) &&
                      delivered_add_files(&reply, first, query, report, error);
    table_release(&scan.groups);
    table_release(&scan.followups);
    table_release(&scan.passes);
    table_release(&scan.restored);
    delivered_add_refs(&reply, &scan.moves, report);
    add_warnings(&reply, report);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
        const bool all = topic == TOPIC_RUNS_OUTSIDE || (topic == TOPIC_CHANGED && query.patches);
        finish_section(&reply, &report->sections[topic], !topic_labels[topic].one,
                       all ? REPORT_MAX_ROWS : query.rows);
    }
    VEC_EACH (row, &report->sections[TOPIC_DELETED].rows)
        name_deleted_files(&reply, row);
    return read;
}
