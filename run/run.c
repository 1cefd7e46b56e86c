#include "run/run.h"

#include "base/file.h"
#include "run/consent.h"
#include "run/hint.h"
#include "run/record.h"
#include "run/status.h"
#include "run/trim.h"
#include "run/watch.h"

#include <sys/mman.h>
#include <unistd.h>

/* A file rather than a pipe, so that nobody has to feed it while the command runs. */
static bool open_input(const struct request *request, int *fd, struct error *error)
{
    *fd = memfd_create("stdin", MFD_CLOEXEC);
    if (*fd >= 0 && fd_write_all(*fd, request->input, request->input_length) && lseek(*fd, 0, SEEK_SET) == 0)
        return true;
    return fail_errno(error, "cannot hold the command's standard input");
}

/* Test runners report on standard output, but what a mere reader such as diff prints there is data. */
static bool may_report_on_stdout(const struct plan *plan)
{
    VEC_EACH (redirection, &plan->redirections)
        if (redirection->kind == REDIRECT_COPY && redirection->fd == STDERR_FILENO)
            return true;
    return plan->grants != 0;
}

static void add_hint(struct arena *arena, struct run *run, const struct window *out, const struct window *err)
{
    const struct view *view = &run->session->view;
    const struct plan *plan = &run->verdict.plan;
    const char *hint = hint_find(arena, view, plan, window_bytes(err), window_length(err));
    if (!hint && may_report_on_stdout(plan))
        hint = hint_find(arena, view, plan, window_bytes(out), window_length(out));
    if (hint)
        strings_add(arena, &run->notes, hint);
}

static bool execute(struct arena *arena, struct run *run, struct error *error)
{
    const struct request *request = run->request;
    FD_SCOPED input_fd = -1;
    if (request->input && !open_input(request, &input_fd, error))
        return false;
    struct trim trim;
    const struct sink trimmed = trim_open(arena, &trim, request->head, request->tail, run->out);
    struct watch out, err;
    const struct sink out_sink = watch_open(arena, &out, trimmed),
                      err_sink = watch_open(arena, &err, run->err);
    const bool one_stream = trimmed.write == run->err.write && trimmed.context == run->err.context;
    const struct execution execution = {
        .config = &run->session->config,
        .view = &run->session->view,
        .plan = &run->verdict.plan,
        .input_fd = request->input ? input_fd : run->input_fd,
        .out = one_stream ? err_sink : out_sink,
        .err = err_sink,
    };
    if (!exec_run(arena, &execution, &run->outcome, error))
        return false;
    run->tail_cut = trim_finish(&trim);
    if (run->outcome.status != 0)
        add_hint(arena, run, &out.end, &err.end);
    return true;
}

static bool carry_out(struct arena *arena, struct run *run, struct error *error)
{
    struct error log_error;
    if (!record_request(arena, run, &log_error))
        return fail(error, "nothing ran, since it could not be logged: %s", log_error.text);
    run->ran = execute(arena, run, error);
    if (!record_end(run, run->ran ? NULL : error->text, &log_error))
        run->log_failure = arena_string(arena, log_error.text);
    return run->ran;
}

static void refuse(struct arena *arena, struct run *run)
{
    struct error log_error;
    if (!record_request(arena, run, &log_error))
        run->log_failure = arena_string(arena, log_error.text);
}

bool run_request(struct arena *arena, struct run *run, struct error *error)
{
    if (!gate_judge(arena, &run->session->gate, run->request, &run->verdict, error))
        return false;
    if (run->verdict.finding.decision == DECISION_ASK && !consent_claim(arena, run, error))
        return false;
    if (run->verdict.finding.decision == DECISION_ALLOW)
        return carry_out(arena, run, error);
    if (!run->held)
        refuse(arena, run);
    return true;
}

int run_status(const struct run *run)
{
    return run->ran ? run->outcome.status : STATUS_REFUSED;
}
