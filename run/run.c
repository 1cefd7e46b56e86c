#include "run/run.h"

#include "base/file.h"
#include "run/record.h"
#include "run/status.h"
#include "run/trim.h"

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

static bool execute(struct arena *arena, struct run *run, struct error *error)
{
    const struct request *request = run->request;
    FD_SCOPED input_fd = -1;
    if (request->input && !open_input(request, &input_fd, error))
        return false;
    struct trim trim;
    const struct execution execution = {
        .config = &run->session->config,
        .view = &run->session->view,
        .plan = &run->verdict.plan,
        .input_fd = request->input ? input_fd : run->input_fd,
        .out = trim_open(arena, &trim, request->head, request->tail, run->out),
        .err = run->err,
    };
    if (!exec_run(arena, &execution, &run->outcome, error))
        return false;
    run->tail_cut = trim_finish(&trim);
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
    if (run->verdict.finding.decision == DECISION_ALLOW)
        return carry_out(arena, run, error);
    refuse(arena, run);
    return true;
}

int run_status(const struct run *run)
{
    return run->ran ? run->outcome.status : STATUS_REFUSED;
}
