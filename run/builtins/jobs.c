/* run/builtins/jobs.c: `safesh jobs`, `safesh stop`, and what `safesh show` says of a job. */

#include "store/jobs.h"
#include "base/file.h"
#include "base/wait_status.h"
#include "run/builtins/builtin.h"
#include "run/builtins/timeline.h"
#include "run/output/messages.h"
#include "run/output/trim.h"
#include "store/audit.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    RECENT_JOBS = 10,
    LINE_COMMAND_BYTES = 200,
    FINISH_MS = 60 * 1000, /* For the supervisor to end the command and finish its journal entry. */
};

static const char *describe_state(struct arena *arena, const cJSON *job)
{
    const char *state = json_string(job, "state", "?"), *limit = json_string(job, "limit", NULL);
    uint64_t status;
    if (!json_count(json_member(job, "exit"), &status))
        return equals(state, "lost") ? "lost: its supervisor was killed" : state;
    return arena_printf(arena, "%s, exit %" PRIu64 "%s%s", state, status, limit ? " " : "",
                        limit ? limit : "");
}

static void print_job(const struct reply *reply, const struct job *job)
{
    const char *command = json_string(job->record, "command", "");
    if (reply->call->json)
        reply_json(reply, job->record);
    else
        reply_line(reply, "%5s  %s  %-22s  %s", job->id,
                   timeline_time(reply->arena, json_string(job->record, "time", "?")),
                   describe_state(reply->arena, job->record),
                   message_shorten(reply->arena, command, strlen(command), LINE_COMMAND_BYTES));
}

int builtin_jobs(const struct reply *reply)
{
    struct jobs jobs = {0};
    struct error error;
    if (!jobs_list(reply->arena, reply->session->view.state, &jobs, &error))
        return reply_failure(reply, &error);
    size_t ended = 0;
    VEC_EACH (job, &jobs)
        ended += job->state != JOB_RUNNING;
    VEC_EACH (job, &jobs)
        if (job->state == JOB_RUNNING || ended-- <= RECENT_JOBS || reply->call->all)
            print_job(reply, job);
    return 0;
}

/* As from sigqueue, by which a supervisor tells a stop from a signal that it only passes on. */
static bool signal_and_await(int supervisor, int number)
{
    siginfo_t info = {.si_signo = number, .si_code = SI_QUEUE};
    return (syscall(SYS_pidfd_send_signal, supervisor, number, &info, 0) == 0 || errno == ESRCH) &&
           pidfd_await(supervisor, FINISH_MS);
}

bool jobs_find(const struct reply *reply, struct job *job, struct error *error)
{
    const struct strings *operands = &reply->call->operands;
    if (operands->count != 1 || !audit_is_id(operands->items[0]))
        return fail(error, "name one job by its id, as `safesh jobs` shows it");
    const char *id = operands->items[0];
    if (!jobs_read(reply->arena, reply->session->view.state, id, job, error))
        return errno == ENOENT && fail(error, "this workspace has no job %s; see safesh jobs", id);
    return true;
}

static bool find_running(const struct reply *reply, struct job *job, struct error *error)
{
    return jobs_find(reply, job, error) &&
           (job->state == JOB_RUNNING ||
            fail(error, "job %s is not running (%s)", job->id, describe_state(reply->arena, job->record)));
}

static bool stop(const char *state, const char *id, struct error *error)
{
    FD_SCOPED supervisor = jobs_open_supervisor(state, id);
    if (supervisor < 0)
        return errno == ESRCH || fail_errno(error, "cannot reach the supervisor of job %s", id);
    /* On a full disk the job must still stop, and then shows as ended. */
    const bool marked = jobs_mark_stopped(state, id, error);
    (void)marked;
    return signal_and_await(supervisor, SIGTERM) || signal_and_await(supervisor, SIGKILL) ||
           fail(error, "the supervisor of job %s does not end", id);
}

int builtin_stop(const struct reply *reply)
{
    const char *state = reply->session->view.state;
    struct job job;
    struct error error;
    if (!find_running(reply, &job, &error) || !stop(state, job.id, &error) ||
        !jobs_read(reply->arena, state, job.id, &job, &error))
        return reply_failure(reply, &error);
    print_job(reply, &job);
    return 0;
}

bool jobs_describe(const struct reply *reply, const char *id, uint64_t lines, cJSON *record,
                   struct error *error)
{
    const char *state = reply->session->view.state;
    struct job job;
    if (!jobs_read(reply->arena, state, id, &job, error))
        return errno == ENOENT;
    struct text output = {.arena = reply->arena};
    bool cut;
    if (!jobs_read_output(state, id, &output, &cut, error))
        return false;
    lines = reply->call->tail ? reply->call->tail : reply->call->all ? UINT64_MAX : lines;
    const char *bytes = text_string(&output);
    const size_t start = output.length ? trim_start_of_last_lines(bytes, output.length, lines) : 0;
    json_add_bytes(job.record, "output", bytes + start, output.length - start);
    cJSON_AddBoolToObject(job.record, "truncated", cut || start > 0);
    cJSON_AddItemToObject(record, "job", cJSON_Duplicate(job.record, true));
    return true;
}

static void print_output(const struct reply *reply, const cJSON *job)
{
    for (const char *line = json_string(job, "output", ""), *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        reply_line(reply, "%.*s", (int)(end - line), line);
    }
}

void jobs_print(const struct reply *reply, const cJSON *record, bool output_first)
{
    const cJSON *job = json_member(record, "job");
    if (!job)
        return;
    if (output_first)
        print_output(reply, job);
    reply_line(reply, "job: %s", describe_state(reply->arena, job));
    JSON_EACH (note, json_member(job, "notes"))
        if (cJSON_IsString(note))
            reply_line(reply, "note: %s", note->valuestring);
    if (output_first)
        return;
    if (cJSON_IsTrue(json_member(job, "truncated")))
        reply_line(reply, "the end of its output (--tail N or --all shows up to the last MiB):");
    else
        reply_line(reply, *json_string(job, "output", "") ? "output:" : "no output");
    print_output(reply, job);
}
