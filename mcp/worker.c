#include "mcp/worker.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/quote.h"
#include "mcp/reader.h"
#include "run/approval.h"
#include "run/output/messages.h"
#include "run/output/plan_text.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { SIGNAL_SERVER_DIED = SIGUSR1, INPUT_SHOWN_BYTES = 1000 };

struct work {
    const struct tool_task *task;
    int report_fd;
    bool reported;
};

/* A queued SIGTERM is the one that a supervisor follows up with SIGKILL. */
static void stop(pid_t pid)
{
    sigqueue(pid, SIGTERM, (union sigval){0});
}

static void on_server_death(int number)
{
    (void)number;
    stop(getpid());
}

/* Detaches from the server's stdin and stdout. A tool that is not `open_ended` keeps SIGTERM blocked, so that
 * only its command can be stopped, and an undo is never left half done. */
static bool leave_server(const struct tool *tool, pid_t server)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    if (!tool->open_ended)
        sigaddset(&blocked, SIGTERM);
    signal(SIGTERM, SIG_DFL);
    sigaction(SIGNAL_SERVER_DIED, &(struct sigaction){.sa_handler = on_server_death, .sa_flags = SA_RESTART},
              NULL);
    FD_SCOPED null = open("/dev/null", O_RDWR | O_CLOEXEC);
    return null >= 0 && dup2(null, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0 && setsid() >= 0 &&
           prctl(PR_SET_PDEATHSIG, SIGNAL_SERVER_DIED) == 0 && getppid() == server &&
           sigprocmask(SIG_SETMASK, &blocked, NULL) == 0;
}

static const char *question_of(struct arena *arena, const struct run *run)
{
    const struct request *request = run->request;
    struct text text = {.arena = arena};
    text_printf(&text, "The agent wants to run: %s\nIn: %s\n", plan_text(arena, &run->verdict.plan),
                quote_word(arena, run->verdict.plan.cwd));
    if (request->input_length)
        text_printf(&text, "With %zu bytes of input: %s\n", request->input_length,
                    quote_word(arena, message_shorten(arena, request->input, request->input_length,
                                                      INPUT_SHOWN_BYTES)));
    text_printf(&text, "safesh asks because: %s",
                quote_visible(arena, message_reason(arena, run->verdict.finding.reason)));
    return text_string(&text);
}

static struct tool_result resume(struct arena *arena, const struct session *session,
                                 const struct tool_task *task)
{
    const char *line = arena_printf(arena, "safesh continue %s", task->approved);
    struct tool_result result =
        mcp_run(arena, session, &(struct call_input){.request = {line, .command_length = strlen(line)}});
    result.text =
        arena_printf(arena, "%s\nsafesh: the user approved, so the list went on from that step:\n%s",
                     task->earlier, result.text);
    return result;
}

static struct tool_result perform(struct arena *arena, const struct tool_task *task)
{
    struct session *session = ARENA_NEW(arena, struct session);
    struct approval answered;
    struct error error;
    if (!tool_check(task->tool, task->arguments, &error) ||
        !session_open(arena, task->options, session, &error) ||
        (task->approved &&
         !approval_answer(arena, session->view.state, task->approved,
                          (struct user_answer){.status = APPROVAL_ONCE}, &answered, &error)))
        return tool_failure(arena, error.text);
    return task->earlier ? resume(arena, session, task) : task->tool->act(arena, session, task->arguments);
}

static void perform_and_report(void *context)
{
    struct work *work = context;
    ARENA_SCOPED(arena);
    const struct tool_result result = perform(&arena, work->task);
    cJSON *report = json_object(&arena);
    json_add_string(report, "text", result.text);
    json_add_string(report, "image", result.image);
    json_add_string(report, "image_type", result.image_type);
    cJSON_AddBoolToObject(report, "failed", result.failed);
    if (result.run && result.run->held) {
        json_add_string(report, "held", result.run->id);
        cJSON_AddBoolToObject(report, "within_list", result.run->continuation == CONTINUE_REST);
        json_add_string(report, "question", question_of(&arena, result.run));
    }
    const char *line = json_print(&arena, report);
    work->reported = fd_write_all(work->report_fd, line, strlen(line));
}

bool worker_start(const struct tool_task *task, struct worker *worker, struct error *error)
{
    /* A file rather than a pipe, so that the server has nothing to read until the worker is gone. */
    struct work work = {task, .report_fd = memfd_create("safesh-report", MFD_CLOEXEC)};
    const pid_t server = getpid(), pid = work.report_fd < 0 ? -1 : fork();
    if (pid == 0)
        _exit(!leave_server(task->tool, server) || !memory_guard(perform_and_report, &work) ||
              !work.reported);
    if (pid < 0)
        fd_close(&work.report_fd);
    *worker = (struct worker){pid, work.report_fd};
    return pid > 0 || fail_errno(error, "cannot start a process for the call");
}

void worker_stop(const struct worker *worker)
{
    stop(worker->pid);
}

struct worker_report worker_finish(struct arena *arena, struct worker *worker, int status)
{
    FD_SCOPED fd = worker->report_fd;
    *worker = (struct worker){.report_fd = -1};
    struct text bytes = {.arena = arena};
    struct error error;
    const cJSON *report = lseek(fd, 0, SEEK_SET) == 0 && fd_read_all(fd, READER_MAX_BYTES, &bytes)
                              ? json_parse_object(arena, text_string(&bytes), bytes.length, &error)
                              : NULL;
    if (report)
        return (struct worker_report){json_string(report, "text", ""),
                                      cJSON_IsTrue(json_member(report, "failed")),
                                      json_string(report, "held", NULL),
                                      json_string(report, "question", ""),
                                      cJSON_IsTrue(json_member(report, "within_list")),
                                      json_string(report, "image", NULL),
                                      json_string(report, "image_type", NULL)};
    const char *cause =
        arena_printf(arena, "the call's process ended with status %d; `log` shows whether it ran", status);
    return (struct worker_report){tool_failure(arena, cause).text, .failed = true};
}
