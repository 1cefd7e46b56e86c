#include "run/job.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/wait_status.h"
#include "run/audit.h"
#include "run/output/mask.h"
#include "run/output/messages.h"
#include "store/jobs.h"

#include <fcntl.h>
#include <string.h>

enum {
    START_MS = 250, /* How long the caller stays to hear that a job could not start. */
    REPORT_FD = STDERR_FILENO + 1,
    STATUS_NOT_FOUND = 127,
};

struct supervision {
    struct arena *arena;
    struct run *run;
    run_completion *complete;
    struct job_output output;
    int output_failure; /* An errno, or 0. */
};

/* A server goes on serving though its log cannot be written. */
static bool keep_output(void *context, const char *bytes, size_t length)
{
    struct supervision *job = context;
    if (!jobs_add_output(&job->output, bytes, length))
        job->output_failure = errno;
    return true;
}

/* Leaves only /dev/null, and `report` as REPORT_FD. SIGTERM waits until the sandbox can be given it, and
 * never cuts the journal's last work short. */
static bool leave_caller(int report)
{
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    sigprocmask(SIG_SETMASK, &term, NULL);
    signal(SIGTERM, SIG_DFL);
    if (dup2(report, REPORT_FD) < 0 || chdir("/") != 0)
        return false;
    const int null = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (null < 0 || dup2(null, fd) < 0)
            return false;
    closefrom(REPORT_FD + 1);
    return true;
}

static cJSON *describe_start(struct arena *arena, const struct run *run)
{
    cJSON *record = json_object(arena);
    json_add_string(record, "id", run->id);
    json_add_string(record, "time", clock_stamp(arena, time(NULL)));
    json_add_bytes(record, "command", run->request->command, run->request->command_length);
    json_add_string(record, "cwd", run->verdict.plan.cwd);
    mask_record(arena, run, record);
    return record;
}

static void describe_end(const struct supervision *job, const char *failure, cJSON *record)
{
    struct arena *arena = job->arena;
    const struct run *run = job->run;
    struct strings notes = message_of_run_and_log(arena, run);
    if (job->output_failure)
        strings_add(arena, &notes,
                    arena_printf(arena, "some of its output is lost: %s", strerror(job->output_failure)));
    json_add_count(record, "exit", (uint64_t)(failure ? STATUS_BROKEN : run->outcome.status));
    json_add_string(record, "limit", run->outcome.limit_code);
    json_add_string(record, "error", failure);
    json_add_strings(record, "notes", &notes);
    mask_record(arena, run, record);
}

/* Reports a NUL once the job is on record, or else why it is not. */
static void supervise_job(void *context)
{
    struct supervision *job = context;
    struct run *run = job->run;
    const char *state = run->session->view.state;
    cJSON *record = describe_start(job->arena, run);
    struct error error;
    const bool known = jobs_claim(job->arena, state, run->id, &job->output, &error) &&
                       jobs_write(state, run->id, record, &error);
    const bool heard = fd_write_all(REPORT_FD, known ? "" : error.text, known ? 1 : strlen(error.text));
    close(REPORT_FD);
    if (!known)
        return;
    (void)heard; /* An allowed job runs even if its caller has gone. */
    struct request *whole = ARENA_NEW(job->arena, struct request);
    *whole = *run->request;
    whole->head = whole->tail = 0;
    run->request = whole;
    run->input_fd = -1;
    run->out = run->err = (struct sink){keep_output, job};
    run->detach = NULL;
    describe_end(job, job->complete(job->arena, run, &error) ? NULL : error.text, record);
    if (!jobs_write(state, run->id, record, &error))
        keep_output(job, error.text, strlen(error.text));
}

/* By two forks, so that the supervisor is nobody's child to reap, and can never gain a terminal. */
static bool spawn_supervisor(struct supervision *job, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot start the job");
    FD_SCOPED report = ends[0];
    const pid_t child = fork();
    if (child == 0)
        _exit(setsid() < 0 || fork() != 0 || !leave_caller(ends[1]) || !memory_guard(supervise_job, job));
    fd_close(&ends[1]);
    if (child < 0)
        return fail_errno(error, "cannot start the job");
    status_await(child);
    struct text said = {.arena = job->arena};
    if (!fd_read_all(report, sizeof error->text, &said) || !said.length)
        return fail(error, "cannot start the job's supervisor");
    return !*text_string(&said) || fail(error, "cannot start the job: %s", text_string(&said));
}

/* A job that has no sandbox or no program is answered as a plain run would be. */
static bool confirm_start(struct arena *arena, struct run *run, struct error *error)
{
    const char *state = run->session->view.state;
    FD_SCOPED supervisor = jobs_open_supervisor(state, run->id);
    if (supervisor >= 0)
        pidfd_await(supervisor, START_MS);
    struct job job;
    if (!jobs_read(arena, state, run->id, &job, error))
        return false;
    if (json_member(job.record, "error"))
        return fail(error, "%s", json_string(job.record, "error", ""));
    run->ran = true;
    uint64_t status;
    if (!json_count(json_member(job.record, "exit"), &status) || status != STATUS_NOT_FOUND) {
        run->started_job = true;
        return true;
    }
    run->outcome.status = STATUS_NOT_FOUND;
    struct text output = {.arena = arena};
    if (!jobs_read_output(state, run->id, &output, &(bool){false}, error))
        return false;
    (void)run->err.write(run->err.context, text_string(&output), output.length);
    return true;
}

static bool detach(struct arena *arena, struct run *run, run_completion *complete, struct error *error)
{
    jobs_expire(run->session->view.state, run->session->config.undo.keep_days * SECONDS_PER_DAY);
    if (spawn_supervisor(&(struct supervision){arena, run, .complete = complete}, error))
        return confirm_start(arena, run, error);
    return log_end(arena, run, error);
}

bool job_submit(struct arena *arena, struct run *run, struct error *error)
{
    run->request = builtin_unwrap_job(arena, run->request);
    run->detach = run->request->background ? detach : NULL;
    return run_request(arena, run, error);
}
