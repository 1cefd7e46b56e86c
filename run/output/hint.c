#include "run/output/hint.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/quote.h"
#include "base/wait_status.h"
#include "run/output/causes.h"
#include "run/output/messages.h"
#include "store/jobs.h"
#include "view/resolve.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { FILE_END_BYTES = 8 << 10, JOBS_NAMED = 3, COMMAND_BYTES = 60, LAST_LINES = 10, LAST_LINE_BYTES = 200 };

/* The end of what went from `fd` to a file in /tmp, as in the steps that stand for a pipe. */
static const char *redirected_end(struct arena *arena, const struct session *session, const struct plan *plan,
                                  int fd)
{
    VEC_EACH (redirection, &plan->redirections) {
        struct resolved at;
        if (redirection->kind != REDIRECT_WRITE || redirection->fd != fd ||
            resolve_path(arena, &session->view, plan->cwd, redirection->text, LAST_LINK_FOLLOW, &at) !=
                RESOLVE_OK ||
            at.region->place != PLACE_SCRATCH)
            continue;
        FD_SCOPED file = direct_open_file(at.host, O_RDONLY);
        const off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END), length = MIN(size, FILE_END_BYTES);
        char end[FILE_END_BYTES];
        if (length > 0 && fd_read_at(file, end, (size_t)length, size - length))
            return quote_utf8(arena, end, (size_t)length);
    }
    return NULL;
}

/* A program that crashed says nothing itself, so this says what a shell would. */
static const char *name_crash(struct arena *arena, int status)
{
    const int number = status - STATUS_SIGNALLED;
    if (number != SIGSEGV && number != SIGBUS && number != SIGFPE && number != SIGILL && number != SIGABRT)
        return NULL;
    return arena_printf(arena, "status %d: %s", status, strsignal(number));
}

static bool looks_for_sockets(const struct judged_commands *commands)
{
    VEC_EACH (command, commands)
        if (is_among(command->match.title, "lsof fuser ss netstat"))
            return true;
    return false;
}

static bool met_a_taken_port(struct arena *arena, const struct run *run, const struct window *errors)
{
    return run->outcome.status != 0 &&
           strcasestr(arena_copy(arena, window_bytes(errors), window_length(errors)), "already in use");
}

/* A command cannot see another's fds, so `lsof` cannot tell which job holds a port. */
static const char *name_jobs(struct arena *arena, const struct run *run, const struct window *errors)
{
    const bool looked = looks_for_sockets(&run->verdict.commands);
    struct jobs jobs = {0};
    struct error unread;
    if ((!looked && !met_a_taken_port(arena, run, errors)) ||
        !jobs_list(arena, run->session->view.state, &jobs, &unread))
        return NULL;
    struct strings named = {0};
    for (size_t i = jobs.count; i-- > 0 && named.count < JOBS_NAMED;) {
        const struct job *job = &jobs.items[i];
        const char *command = json_string(job->record, "command", "");
        if (job->state == JOB_RUNNING && !equals(job->id, run->id))
            strings_add(arena, &named,
                        arena_printf(arena, "`safesh stop %s` ends `%s`", job->id,
                                     message_shorten(arena, command, strlen(command), COMMAND_BYTES)));
    }
    if (!named.count)
        return NULL;
    return arena_printf(arena, "%s: %s",
                        looked ? "a job's files and sockets are hidden from other commands"
                               : "a job may hold that port",
                        strings_join(arena, &named, "; "));
}

/* Test runners report on standard output, but what a mere reader such as diff prints there is data. */
static bool may_report_on_stdout(const struct plan *plan)
{
    VEC_EACH (redirection, &plan->redirections)
        if (redirection->kind == REDIRECT_COPY && redirection->fd == STDERR_FILENO)
            return true;
    return plan->grants != 0;
}

static const char *hint_from(struct arena *arena, const struct run *run, int fd, const struct window *shown)
{
    const struct session *session = run->session;
    const struct plan *plan = &run->verdict.plan;
    const char *hint = cause_explain(arena, session, plan, window_bytes(shown), window_length(shown));
    const char *redirected = hint ? NULL : redirected_end(arena, session, plan, fd);
    return redirected ? cause_explain(arena, session, plan, redirected, strlen(redirected)) : hint;
}

const char *hint_for_run(struct arena *arena, const struct run *run, const struct window *out,
                         const struct window *err)
{
    const bool failed = run->outcome.status != 0 && run->outcome.hosts_refused.count == 0;
    const char *hint = name_jobs(arena, run, err);
    if (!hint && failed)
        hint = hint_from(arena, run, STDERR_FILENO, err);
    if (!hint && failed && may_report_on_stdout(&run->verdict.plan))
        hint = hint_from(arena, run, STDOUT_FILENO, out);
    return hint ? hint : name_crash(arena, run->outcome.status);
}

static const char *last_lines(struct arena *arena, const char *text, uint64_t count)
{
    const struct strings lines = strings_split(arena, text, "\r\n");
    struct text kept = {.arena = arena};
    for (size_t i = lines.count - MIN(lines.count, count); i < lines.count; i++)
        text_printf(&kept, "%s\n",
                    message_shorten(arena, lines.items[i], strlen(lines.items[i]), LAST_LINE_BYTES));
    return text_string(&kept);
}

static const char *stream_end(struct arena *arena, const struct run *run, int fd, const struct window *shown)
{
    const char *redirected = redirected_end(arena, run->session, &run->verdict.plan, fd);
    return redirected ? secrets_mask(run->secrets, arena, redirected)
                      : quote_utf8(arena, window_bytes(shown), window_length(shown));
}

const char *hint_last_lines(struct arena *arena, const struct run *run, const struct window *out,
                            const struct window *err)
{
    const char *out_end = stream_end(arena, run, STDOUT_FILENO, out),
               *err_end = stream_end(arena, run, STDERR_FILENO, err);
    const uint64_t each = *out_end && *err_end ? LAST_LINES / 2 : LAST_LINES;
    const char *lines =
        arena_printf(arena, "%s%s", last_lines(arena, out_end, each), last_lines(arena, err_end, each));
    return *lines ? lines : NULL;
}
