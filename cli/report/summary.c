#include "cli/report/summary.h"

#include "base/clock.h"
#include "base/quote.h"
#include "base/table.h"
#include "config/quantity.h"
#include "run/approval.h"
#include "run/builtins/listing.h"
#include "run/builtins/timeline.h"
#include "run/output/messages.h"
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
enum fate { FATE_NONE, FATE_WAITING, FATE_APPROVED, FATE_REJECTED, FATE_JOB_WITHOUT_FAULT };

struct survey {
    struct arena *arena;
    struct report *report;
    struct timeline timeline;
    time_t since_time;
    uint64_t since_id;
    struct table groups; /* A row's number in its section, from 1. */
    struct table fates;  /* By id. */
    struct table passes; /* Commands that have passed, later than the request in hand. */
};

static struct report_row row_of(const cJSON *record)
{
    return (struct report_row){.id = json_string(record, "id", ""),
                               .subject = json_string(record, "command", ""),
                               .time = clock_read_stamp(json_string(record, "time", ""))};
}

static const char *keep(struct arena *arena, const char *string, size_t limit)
{
    return message_shorten(arena, string, strlen(string), limit);
}

/* Rows of one topic with the same `likeness` become one. */
static void add_row(struct survey *survey, enum topic topic, const char *likeness, struct report_row row)
{
    ARENA_SCOPED(scratch);
    struct report_section *section = &survey->report->sections[topic];
    const struct key key = key_of_string(arena_printf(&scratch, "%d %d %s", topic, row.settled, likeness));
    const uint64_t number = table_get(&survey->groups, key);
    section->total++;
    if (number) {
        section->rows.items[number - 1].count++;
    } else if (section->rows.count < REPORT_MAX_ROWS) {
        const bool whole = topic == TOPIC_WAITING; /* Nobody should approve what they cannot see. */
        row.id = arena_string(survey->arena, row.id);
        row.subject = keep(survey->arena, row.subject, whole ? SIZE_MAX : SUBJECT_BYTES);
        row.detail = keep(survey->arena, row.detail, whole ? SIZE_MAX : DETAIL_BYTES);
        row.action = row.action ? arena_string(survey->arena, row.action) : NULL;
        row.count = 1;
        VEC_PUSH(survey->arena, &section->rows, row);
        table_put(&survey->groups, key, section->rows.count);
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

static bool add_waiting(struct survey *survey, const char *state, struct error *error)
{
    ARENA_SCOPED(arena);
    struct approvals entries = {0};
    if (!approval_pending(&arena, state, &entries, error))
        return false;
    VEC_EACH (entry, &entries) {
        table_put(&survey->fates, key_of_string(entry->id), FATE_WAITING);
        add_row(survey, TOPIC_WAITING, entry->id,
                (struct report_row){entry->id, entry->command ? entry->command : entry->program,
                                    describe_question(&arena, entry, survey->report->workspace),
                                    arena_printf(&arena, "safesh approve %s", entry->id),
                                    .time = clock_read_stamp(entry->time)});
    }
    return true;
}

static bool add_jobs(struct survey *survey, const char *state, struct error *error)
{
    ARENA_SCOPED(arena);
    struct jobs jobs = {0};
    if (!jobs_list(&arena, state, &jobs, error))
        return false;
    VEC_EACH (job, &jobs) {
        if (job->state == JOB_RUNNING || job->state == JOB_STOPPED)
            table_put(&survey->fates, key_of_string(job->id), FATE_JOB_WITHOUT_FAULT);
        struct report_row row = row_of(job->record);
        row.detail = arena_printf(&arena, "`safesh show %s` has its output", job->id);
        row.action = arena_printf(&arena, "safesh stop %s", job->id);
        if (job->state == JOB_RUNNING)
            add_row(survey, TOPIC_JOBS, job->id, row);
    }
    return true;
}

static void add_refusal(struct arena *arena, struct survey *survey, const cJSON *record,
                        struct report_row row)
{
    const enum fate fate = (enum fate)table_get(&survey->fates, key_of_string(row.id));
    const char *code = json_string(record, "code", "");
    if (fate == FATE_WAITING)
        return;
    /* The agent mends its own syntax, and the reason speaks to it, so one example of each slip is enough. */
    const bool is_slip = starts_with(code, "syntax.");
    row.detail = arena_printf(arena, "%s (%s)",
                              is_slip ? "outside the grammar" : json_string(record, "reason", ""), code);
    row.settled = fate == FATE_APPROVED || fate == FATE_REJECTED;
    if (row.settled)
        row.detail =
            arena_printf(arena, "you %s it: %s", fate == FATE_APPROVED ? "approved" : "rejected", row.detail);
    row.settled |= is_slip;
    add_row(survey, starts_with(code, "limit.") ? TOPIC_LIMITS : TOPIC_REFUSED,
            is_slip ? code : arena_printf(arena, "%s %s", code, row.subject), row);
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

static enum mark add_result(struct arena *arena, struct survey *survey, const cJSON *record,
                            struct report_row row)
{
    const char *likeness = arena_printf(arena, "%s\n%s", json_string(record, "cwd", ""), row.subject);
    const struct key key = key_of_string(likeness);
    const bool limited = json_member(record, "limit");
    if (!limited && json_member(record, "exit") && json_count_of(record, "exit") == 0) {
        if (survey->passes.count < REMEMBERED_PASSES)
            table_put(&survey->passes, key, 1);
        return MARK_PASSED;
    }
    if (!limited && table_get(&survey->fates, key_of_string(row.id)) == FATE_JOB_WITHOUT_FAULT)
        return MARK_PASSED;
    row.settled = table_get(&survey->passes, key);
    row.detail =
        arena_printf(arena, "%s%s", describe_failure(arena, record), row.settled ? "; it passed later" : "");
    add_row(survey, limited ? TOPIC_LIMITS : TOPIC_FAILED,
            arena_printf(arena, "%s %s", json_string(record, "limit", ""), likeness), row);
    return MARK_FAILED;
}

/* False if it deleted nothing but build output and git's own files. */
static bool add_deletion(struct arena *arena, struct survey *survey, const cJSON *logged,
                         struct report_row row)
{
    if (json_member(logged, "exit") && !json_member(logged, "changes"))
        return false;
    const cJSON *record = timeline_record(arena, &survey->timeline, logged);
    struct entry_summary summary;
    struct error error;
    const bool recorded =
        entry_read_summary(arena, &survey->timeline.reply->journal, row.id, &summary, &error);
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
    add_row(survey, TOPIC_DELETED, row.id, row);
    return true;
}

static void add_packages(struct arena *arena, struct survey *survey, const cJSON *record,
                         struct report_row row)
{
    const char *command = row.subject;
    JSON_EACH (package, json_member(record, "packages")) {
        const char *version = json_string(package, "version", "");
        row.subject =
            arena_printf(arena, "%s%s%s", json_string(package, "package", ""), *version ? "@" : "", version);
        row.detail = arena_printf(arena, "by `%s`: %s", command, json_string(package, "reason", ""));
        add_row(survey, TOPIC_PACKAGES, row.subject, row);
    }
}

static void add_hosts(struct arena *arena, struct survey *survey, const cJSON *hosts, const char *verb,
                      struct report_row row)
{
    row.detail = arena_printf(arena, "%s `%s`", verb, row.subject);
    JSON_EACH (host, hosts) {
        row.subject = cJSON_GetStringValue(host);
        if (row.subject)
            add_row(survey, TOPIC_HOSTS, arena_printf(arena, "%s %s", verb, row.subject), row);
    }
}

static void add_run(struct arena *arena, struct survey *survey, const cJSON *record, struct report_row row)
{
    const enum mark mark = add_result(arena, survey, record, row);
    chart_add(&survey->report->chart, row.time, mark);
    if (add_deletion(arena, survey, record, row))
        chart_add(&survey->report->chart, row.time, MARK_DELETED);
    add_packages(arena, survey, record, row);
    add_hosts(arena, survey, json_member(record, "hosts"), "reached by", row);
    add_hosts(arena, survey, json_member(record, "hosts_refused"), "refused to", row);
}

static void add_record(void *context, const cJSON *record)
{
    ARENA_SCOPED(arena);
    struct survey *survey = context;
    const struct report_row row = row_of(record);
    const char *answer = json_string(record, "answer", NULL);
    if (row.time < survey->since_time || strtoull(row.id, NULL, 10) < survey->since_id)
        return;
    if (answer) {
        const bool rejected = equals(answer, approval_status_name(APPROVAL_REJECTED));
        if (!table_get(&survey->fates, key_of_string(row.id)))
            table_put(&survey->fates, key_of_string(row.id), rejected ? FATE_REJECTED : FATE_APPROVED);
    } else if (equals(json_string(record, "decision", ""), decision_name(DECISION_ALLOW))) {
        add_run(&arena, survey, record, row);
    } else {
        chart_add(&survey->report->chart, row.time, MARK_REFUSED);
        add_refusal(&arena, survey, record, row);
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

static void keep_most_pressing(struct report_section *section, size_t rows)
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
                        keep(&arena, quote_word(&arena, reply_path(reply, change->path)), SUBJECT_BYTES));
    }
    row->detail = arena_printf(reply->arena, "%s: %s%s", row->detail, strings_join(&arena, &names, ", "),
                               names.count < row->files ? ", ..." : "");
}

static bool read_since(struct survey *survey, const char *since, struct error *error)
{
    uint64_t seconds;
    const time_t now = time(NULL);
    if (audit_is_id(since))
        survey->since_id = strtoull(since, NULL, 10);
    else if (quantity_parse(QUANTITY_SECONDS, since, &seconds, error))
        survey->since_time = now - (time_t)MIN(seconds, (uint64_t)now);
    else
        return fail(error, "--since needs a request's id, or an age such as 12h");
    return true;
}

bool report_gather(struct arena *arena, const struct session *session, struct report_order order,
                   struct report *report, struct error *error)
{
    const char *state = session->view.state;
    *report = (struct report){.workspace = session->view.workspace};
    const struct reply reply = {.arena = arena,
                                .session = session,
                                .journal = journal_of(arena, &session->config, &session->view),
                                .cwd = report->workspace};
    struct survey survey = {arena, report, .timeline = {.reply = &reply}};
    const char *since = order.since ? order.since : "0";
    const bool read = read_since(&survey, since, error) && add_waiting(&survey, state, error) &&
                      add_jobs(&survey, state, error) &&
                      audit_back_to(state, survey.since_id ? since : "0", add_record, &survey, error);
    table_release(&survey.groups);
    table_release(&survey.fates);
    table_release(&survey.passes);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        keep_most_pressing(&report->sections[topic], order.rows);
    VEC_EACH (row, &report->sections[TOPIC_DELETED].rows)
        name_deleted_files(&reply, row);
    return read;
}
