#include "cli/report/summary.h"

#include "base/clock.h"
#include "base/quote.h"
#include "base/table.h"
#include "config/quantity.h"
#include "run/builtins/listing.h"
#include "run/builtins/timeline.h"
#include "run/output/messages.h"
#include "store/approvals.h"
#include "store/audit.h"
#include "store/jobs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SUBJECT_BYTES = 200, DETAIL_BYTES = 300, NAMED_FILES = 4, REMEMBERED_PASSES = 20000 };

const struct topic_label topic_labels[TOPIC_COUNT] = {
    [TOPIC_WAITING] = {"waiting", "Waiting for you", TONE_ATTENTION},
    [TOPIC_DELETED] = {"deleted", "Deletions", TONE_ATTENTION},
    [TOPIC_JOBS] = {"jobs", "Still running", TONE_PLAIN},
    [TOPIC_LIMITS] = {"limits", "Limits hit", TONE_TROUBLE},
    [TOPIC_FAILED] = {"failed", "Failed", TONE_TROUBLE},
    [TOPIC_REFUSED] = {"refused", "Refused", TONE_PLAIN},
    [TOPIC_PACKAGES] = {"packages", "New packages", TONE_PLAIN},
    [TOPIC_HOSTS] = {"hosts", "Hosts", TONE_PLAIN},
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
    time_t since_time;
    uint64_t since_id;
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
                               .subject = json_string(record, "command", ""),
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
    if (number) {
        section->rows.items[number - 1].count++;
    } else if (section->rows.count < REPORT_MAX_ROWS) {
        const bool whole = topic == TOPIC_WAITING; /* Nobody should approve what they cannot see. */
        row.id = arena_string(scan->arena, row.id);
        row.subject = shorten(scan->arena, row.subject, whole ? SIZE_MAX : SUBJECT_BYTES);
        row.detail = shorten(scan->arena, row.detail, whole ? SIZE_MAX : DETAIL_BYTES);
        row.action = row.action ? arena_string(scan->arena, row.action) : NULL;
        row.count = 1;
        VEC_PUSH(scan->arena, &section->rows, row);
        table_put(&scan->groups, key, section->rows.count);
    }
}

static const char *describe_question(struct arena *arena, const struct approval *entry, const char *workspace)
{
    struct text text = {.arena = arena};
    text_printf(&text, "%s (%s)", entry->reason, entry->code);
    if (entry->cwd && !equals(entry->cwd, quote_word(arena, workspace)))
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
    if (followup == FOLLOWUP_WAITING)
        return;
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

static enum mark add_result(struct arena *arena, struct scan *scan, const cJSON *record,
                            struct report_row row)
{
    const char *group = arena_printf(arena, "%s\n%s", json_string(record, "cwd", ""), row.subject);
    const struct key key = key_of_string(group);
    const bool limited = json_member(record, "limit");
    if (!limited && json_member(record, "exit") && json_count_of(record, "exit") == 0) {
        if (scan->passes.count < REMEMBERED_PASSES)
            table_put(&scan->passes, key, 1);
        return MARK_PASSED;
    }
    if (!limited && table_get(&scan->followups, key_of_string(row.id)) == FOLLOWUP_JOB_WITHOUT_FAULT)
        return MARK_PASSED;
    row.settled = table_get(&scan->passes, key);
    row.detail =
        arena_printf(arena, "%s%s", describe_failure(arena, record), row.settled ? "; it passed later" : "");
    add_row(scan, limited ? TOPIC_LIMITS : TOPIC_FAILED,
            arena_printf(arena, "%s %s", json_string(record, "limit", ""), group), row);
    return MARK_FAILED;
}

/* False if it deleted nothing but build output and git's own files. */
static bool add_deletion(struct arena *arena, struct scan *scan, const cJSON *logged, struct report_row row)
{
    if (json_member(logged, "exit") && !json_member(logged, "changes"))
        return false;
    const cJSON *record = timeline_record(arena, &scan->timeline, logged);
    struct entry_summary summary;
    struct error error;
    const bool recorded = entry_read_summary(arena, &scan->timeline.reply->journal, row.id, &summary, &error);
    const uint64_t files =
        recorded ? summary.deleted_precious : json_count_of(json_member(record, "changes"), "deleted");
    if (!files)
        return false;
    const char *undone_by = json_string(record, "undone_by", NULL);
    row.files = recorded ? files : 0;
    const bool in_git = cJSON_IsTrue(json_member(record, "swap"));
    row.settled = undone_by || in_git || !recorded;
    row.detail =
        arena_printf(arena, "%" PRIu64 " %s%s", files, recorded ? "file" : "path", files == 1 ? "" : "s");
    if (undone_by)
        row.detail = arena_printf(arena, "%s, brought back by request %s", row.detail, undone_by);
    else if (in_git)
        row.detail = arena_printf(arena, "%s, which git keeps", row.detail);
    else if (recorded)
        row.action = arena_printf(arena, "safesh undo %s", row.id);
    else
        row.detail = arena_printf(arena, "%s; no undo, since its record is %s", row.detail,
                                  json_string(record, "undo", "gone"));
    add_row(scan, TOPIC_DELETED, row.id, row);
    return true;
}

static void add_packages(struct arena *arena, struct scan *scan, const cJSON *record, struct report_row row)
{
    const char *command = row.subject;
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
    if (add_deletion(arena, scan, record, row))
        chart_add(&scan->report->chart, row.time, MARK_DELETED);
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
    if (row.time < scan->since_time || strtoull(row.id, NULL, 10) < scan->since_id)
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
    if (a->files + a->count != b->files + b->count)
        return a->files + a->count > b->files + b->count ? -1 : 1;
    return strverscmp(b->id, a->id);
}

static void keep_most_urgent(struct report_section *section, size_t rows)
{
    if (section->rows.count)
        qsort(section->rows.items, section->rows.count, sizeof *section->rows.items, compare_urgency);
    section->rows.count = MIN(section->rows.count, rows);
    section->left_out = section->total;
    VEC_EACH (row, &section->rows)
        section->left_out -= row->count;
}

static void name_deleted_files(const struct reply *reply, struct report_row *row)
{
    ARENA_SCOPED(arena);
    struct entry entry = {0};
    struct error error;
    struct strings names = {0};
    if (!row->files || !entry_read(&arena, &reply->journal, row->id, &entry, &error))
        return;
    VEC_EACH (change, &entry.changes) {
        const mode_t before = change->before.items->state.mode;
        if (names.count < MIN(NAMED_FILES, row->files) && before && !S_ISDIR(before) && !change->after.mode &&
            !listing_is_minor(reply, change->path, change->disposable))
            strings_add(&arena, &names,
                        shorten(&arena, quote_word(&arena, reply_path(reply, change->path)), SUBJECT_BYTES));
    }
    row->detail = arena_printf(reply->arena, "%s: %s%s", row->detail, strings_join(&arena, &names, ", "),
                               names.count < row->files ? ", ..." : "");
}

static bool read_since(struct scan *scan, const char *since, struct error *error)
{
    uint64_t seconds;
    const time_t now = time(NULL);
    if (audit_is_id(since))
        scan->since_id = strtoull(since, NULL, 10);
    else if (quantity_parse(QUANTITY_SECONDS, since, &seconds, error))
        scan->since_time = now - (time_t)MIN(seconds, (uint64_t)now);
    else
        return fail(error, "--since needs a request's id, or an age such as 12h");
    return true;
}

bool report_gather(struct arena *arena, const struct session *session, struct report_query query,
                   struct report *report, struct error *error)
{
    const char *state = session->view.state;
    *report = (struct report){.workspace = session->view.workspace};
    const struct reply reply = {.arena = arena,
                                .session = session,
                                .journal = journal_of(arena, &session->config, &session->view),
                                .cwd = report->workspace};
    struct scan scan = {arena, report, .timeline = {.reply = &reply}};
    const char *since = query.since ? query.since : "0";
    const bool read = read_since(&scan, since, error) && add_waiting(&scan, state, error) &&
                      add_jobs(&scan, state, error) &&
                      audit_back_to(state, scan.since_id ? since : "0", add_record, &scan, error);
    table_release(&scan.groups);
    table_release(&scan.followups);
    table_release(&scan.passes);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        keep_most_urgent(&report->sections[topic], query.rows);
    VEC_EACH (row, &report->sections[TOPIC_DELETED].rows)
        name_deleted_files(&reply, row);
    return read;
}
