#include "cli/report/scan.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "run/builds.h"
#include "run/builtins/period.h"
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

enum { DETAIL_BYTES = 300, REMEMBERED_PASSES = 20000 };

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
    FOLLOWUP_JOB_WITHOUT_FAULT /* It still runs, or was stopped on purpose. */
};

static struct report_row row_of(const cJSON *record)
{
    return (struct report_row){.id = json_string(record, "id", ""),
                               .subject = json_string(record, "label", json_string(record, "command", "")),
                               .time = clock_read_stamp(json_string(record, "time", ""))};
}

const char *scan_shorten(struct arena *arena, const char *string, size_t limit)
{
    return message_shorten(arena, string, strlen(string), limit);
}

void scan_add_row(struct report_scan *scan, enum topic topic, const char *group, struct report_row row)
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
        row.subject = scan_shorten(scan->arena, row.subject, whole ? SIZE_MAX : SUBJECT_BYTES);
        row.detail = scan_shorten(scan->arena, row.detail, whole ? SIZE_MAX : DETAIL_BYTES);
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

static bool add_waiting(struct report_scan *scan, const char *state, struct error *error)
{
    ARENA_SCOPED(arena);
    struct approvals entries = {0};
    if (!approvals_pending(&arena, state, &entries, error))
        return false;
    VEC_EACH (entry, &entries) {
        table_put(&scan->followups, key_of_string(entry->id), FOLLOWUP_WAITING);
        scan_add_row(scan, TOPIC_WAITING, entry->id,
                     (struct report_row){entry->id, entry->command ? entry->command : entry->program,
                                         describe_question(&arena, entry, scan->report->workspace),
                                         arena_printf(&arena, "safesh approve %s", entry->id),
                                         .time = clock_read_stamp(entry->time)});
    }
    return true;
}

static bool add_jobs(struct report_scan *scan, const char *state, struct error *error)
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
            scan_add_row(scan, TOPIC_JOBS, job->id, row);
    }
    return true;
}

static void add_refusal(struct arena *arena, struct report_scan *scan, const cJSON *record,
                        struct report_row row)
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
    scan_add_row(scan, starts_with(code, "limit.") ? TOPIC_LIMITS : TOPIC_REFUSED,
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

struct strings scan_argv_of(struct arena *arena, const cJSON *record)
{
    struct strings argv = {0};
    JSON_EACH (word, json_member(record, "argv"))
        if (cJSON_IsString(word))
            strings_add(arena, &argv, word->valuestring);
    return argv.count ? argv : strings_split(arena, json_string(record, "command", ""), " ");
}

static enum mark add_result(struct arena *arena, struct report_scan *scan, const cJSON *record,
                            struct report_row row)
{
    const struct strings argv = scan_argv_of(arena, record), names = builds_names(arena, &argv);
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
        scan_add_row(scan, TOPIC_LIMITS, arena_printf(arena, "%s %s", limit, group), row);
    else if (!row.settled && builds_include(&argv))
        scan_add_row(scan, TOPIC_FAILED, group, row);
    return MARK_FAILED;
}

static void add_packages(struct arena *arena, struct report_scan *scan, const cJSON *record,
                         struct report_row row)
{
    const char *command = row.subject, *unchecked = json_string(record, "malware_unchecked", NULL);
    if (unchecked) {
        row.detail = arena_printf(arena, "its packages were not checked for malware: %s", unchecked);
        scan_add_row(scan, TOPIC_PACKAGES, command, row);
    }
    JSON_EACH (package, json_member(record, "packages")) {
        const char *version = json_string(package, "version", "");
        row.subject =
            arena_printf(arena, "%s%s%s", json_string(package, "package", ""), *version ? "@" : "", version);
        row.detail = arena_printf(arena, "by `%s`: %s", command, json_string(package, "reason", ""));
        scan_add_row(scan, TOPIC_PACKAGES, row.subject, row);
    }
}

static void add_hosts(struct arena *arena, struct report_scan *scan, const cJSON *hosts, const char *verb,
                      struct report_row row)
{
    row.detail = arena_printf(arena, "%s `%s`", verb, row.subject);
    JSON_EACH (host, hosts) {
        row.subject = cJSON_GetStringValue(host);
        if (row.subject)
            scan_add_row(scan, TOPIC_HOSTS, arena_printf(arena, "%s %s", verb, row.subject), row);
    }
}

static void add_run(struct arena *arena, struct report_scan *scan, const cJSON *record, struct report_row row)
{
    const enum mark mark = add_result(arena, scan, record, row);
    chart_add(&scan->report->chart, row.time, mark);
    losses_add(arena, scan, record, row);
    delivered_add_logged(arena, scan, record, row);
    add_packages(arena, scan, record, row);
    add_hosts(arena, scan, json_member(record, "hosts"), "reached by", row);
    add_hosts(arena, scan, json_member(record, "hosts_refused"), "refused to", row);
}

static void add_record(void *context, const cJSON *record)
{
    ARENA_SCOPED(arena);
    struct report_scan *scan = context;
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
    struct report_scan scan = {arena, report, .timeline = {.reply = &reply},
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
        losses_name_deleted(&reply, row);
    return read;
}
