#include "run/run.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memfile.h"
#include "base/path.h"
#include "base/wait_status.h"
#include "run/approval.h"
#include "run/audit.h"
#include "run/builds.h"
#include "run/builtins/builtin.h"
#include "run/lost.h"
#include "run/notify.h"
#include "run/output/capture.h"
#include "run/output/hint.h"
#include "run/output/mask.h"
#include "run/output/messages.h"
#include "run/output/plan_text.h"
#include "run/output/trim.h"
#include "run/packages/approved.h"
#include "run/packages/baseline.h"
#include "run/packages/review.h"
#include "run/packages/seed.h"
#include "run/queue.h"
#include "run/worktrees.h"
#include "secrets/search.h"
#include "undo/journal/space.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The session's, but for the protection of the worktrees that the user lets it delete. */
static struct view view_for(struct arena *arena, const struct run *run)
{
    struct view view = run->session->view;
    const struct strings *deleted = &run->verdict.plan.deleted_worktrees;
    if (!deleted->count)
        return view;
    memset(&view.regions, 0, sizeof view.regions);
    VEC_EACH (region, &run->session->view.regions)
        if (!region->of_worktree || !path_within_any(region->path, deleted))
            VEC_PUSH(arena, &view.regions, *region);
    return view;
}

static bool run_sandboxed(struct arena *arena, struct run *run, struct sink output,
                          struct queue_ticket *ticket, struct recorder *recorder, struct error *error)
{
    const struct request *request = run->request;
    /* A file rather than a pipe, so that nobody has to feed it while the command runs. */
    FD_SCOPED input_fd = request->input ? memfile_open(request->input, request->input_length) : -1;
    if (request->input && input_fd < 0)
        return fail_errno(error, "cannot hold the command's standard input");
    struct tee out, err;
    const struct sink out_sink = tee_open(arena, &out, output), err_sink = tee_open(arena, &err, run->err);
    const bool one_stream = output.write == run->err.write && output.context == run->err.context;
    const struct sink masked_err = mask_stream_open(arena, run, err_sink),
                      masked_out = one_stream ? masked_err : mask_stream_open(arena, run, out_sink);
    struct plan plan = run->verdict.plan;
    mask_files(arena, run, &plan);
    seed_add_variables(arena, run, &plan);
    const struct view view = view_for(arena, run);
    const struct execution execution = {
        .config = &run->session->config,
        .view = &view,
        .plan = &plan,
        .input_fd = request->input ? input_fd : run->input_fd,
        .out = masked_out,
        .err = masked_err,
        .recorder = recorder,
        .memory_callback = queue_memory_callback(ticket),
    };
    if (!exec_run(arena, &execution, &run->outcome, error))
        return false;
    queue_settle(ticket, &run->outcome);
    mask_stream_finish(masked_out);
    mask_stream_finish(masked_err);
    if (run->outcome.left_running)
        strings_add(arena, &run->notes, message_of_left_running(arena, run->outcome.left_running));
    if (run->outcome.network_refusal)
        strings_add(arena, &run->notes, run->outcome.network_refusal);
    const char *note =
        run->outcome.refusal ? run->outcome.refusal : hint_for_run(arena, run, &out.end, &err.end);
    if (note)
        strings_add(arena, &run->notes, note);
    if (run->outcome.status && builds_include(&run->verdict.plan.argv))
        run->output_end = hint_last_lines(arena, run, &out.end, &err.end);
    return true;
}

static void finish_recording(struct arena *arena, struct run *run, struct recorder *recorder)
{
    struct error error;
    if (!recorder_finish(recorder, &run->changes, &error)) {
        run->changes = (struct entry_summary){0};
        strings_add(arena, &run->notes,
                    arena_printf(arena, "its record for undo is unfinished: %s", error.text));
    }
    const uint64_t deleted = run->changes.deleted_precious;
    if (deleted && !(run->verdict.plan.grants & GRANT_SWAP))
        strings_add(arena, &run->notes,
                    arena_printf(arena, "deleted %" PRIu64 " file%s; `safesh undo %s` brings %s back",
                                 deleted, deleted == 1 ? "" : "s", run->id, deleted == 1 ? "it" : "them"));
}

static bool run_program(struct arena *arena, struct run *run, struct sink output, struct queue_ticket *ticket,
                        struct error *error)
{
    if (!baseline_keep(run->session, error))
        return false;
    if (!(run->verdict.plan.grants & (GRANT_WORKSPACE | GRANT_GIT)))
        return run_sandboxed(arena, run, output, ticket, NULL, error);
    const struct journal journal = journal_of(arena, &run->session->config, &run->session->view);
    struct recorder *recorder;
    if (!recorder_open(arena, &journal, run->id, &recorder, error))
        return false;
    if (run->verdict.plan.cannot_keep)
        recorder_allow_loss(recorder);
    struct seeded seeded = {0};
    const bool ran = worktrees_make_folder(run, recorder, error) && worktrees_exclude(run, recorder, error) &&
                     seed_write(arena, run, recorder, &seeded, error) &&
                     run_sandboxed(arena, run, output, ticket, recorder, error);
    if (!ran || run->outcome.status)
        seed_take_back(arena, run, recorder, &seeded);
    struct error cause;
    if (ran && !worktrees_exclude(run, recorder, &cause))
        strings_add(arena, &run->notes, arena_string(arena, cause.text));
    finish_recording(arena, run, recorder);
    if (run->changes.made)
        search_expire(&run->session->view);
    return ran;
}

static bool run_builtin(struct arena *arena, struct run *run, struct sink output, struct error *error)
{
    ARENA_SCOPED(scratch);
    struct reply reply = {
        .arena = &scratch,
        .session = run->session,
        .call = &run->verdict.builtin,
        .journal = journal_of(&scratch, &run->session->config, &run->session->view),
        .cwd = run->verdict.plan.cwd,
        .id = run->id,
        .for_agent = !run->by_user,
        .secrets = run->secrets,
        .out = mask_stream_open(&scratch, run, output),
        .err = mask_stream_open(&scratch, run, run->err),
    };
    const struct sink masked_out = reply.out, masked_err = reply.err;
    int failure = 0;
    if (!reply_redirect(&reply, &run->verdict.plan, &failure, error))
        return false;
    const uint64_t start = clock_monotonic_ms();
    run->outcome.status = builtin_run(&reply);
    mask_stream_finish(masked_out);
    mask_stream_finish(masked_err);
    run->outcome.duration_ms = clock_monotonic_ms() - start;
    if (failure) {
        run->outcome.status = STATUS_BROKEN;
        strings_add(arena, &run->notes,
                    arena_printf(arena, "it ran, but its output is lost: %s", strerror(failure)));
    }
    struct error unread;
    if (builtin_changes(reply.call) &&
        !entry_read_summary(arena, &reply.journal, run->id, &run->changes, &unread))
        run->changes = (struct entry_summary){0};
    return true;
}

static bool execute(struct arena *arena, struct run *run, struct queue_ticket *ticket, struct error *error)
{
    queue_name(ticket, run->id);
    struct trim trim;
    const struct sink output = trim_open(arena, &trim, run->request->head, run->request->tail, run->out);
    if (!(run->verdict.builtin.name ? run_builtin(arena, run, output, error)
                                    : run_program(arena, run, output, ticket, error)))
        return false;
    run->tail_cut = trim_finish(&trim);
    approved_settle(arena, run);
    if (!run->by_user)
        gc_daily(run->session);
    return true;
}

/* On a full disk, the command that would free space must still be able to start. */
static bool free_reserve(const struct run *run)
{
    ARENA_SCOPED(arena);
    const struct journal journal = journal_of(&arena, &run->session->config, &run->session->view);
    return space_relieve(&(struct space){.journal = &journal});
}

static bool judge(struct arena *arena, struct run *run, struct error *error)
{
    run->approved = false;
    return approved_judge(arena, run->session, &(struct approved){.reviews = run->reviews}, run->request,
                          &run->verdict, error);
}

/* Packages that pass may be pinned to the reviewed versions, which makes a new plan. A refusal keeps the plan
 * as it was sent: that is what the user approves, and what is sent again. */
static bool review(struct arena *arena, struct run *run, struct error *error)
{
    if (review_imports(arena, run) && (!judge(arena, run, error) || !approval_apply(arena, run, error)))
        return false;
    const struct verdict as_sent = run->verdict;
    if (!review_request(arena, run))
        return approval_apply(arena, run, error);
    if (!judge(arena, run, error) || !approval_apply(arena, run, error))
        return false;
    const struct finding finding = run->verdict.finding;
    if (finding.decision != DECISION_ALLOW)
        run->verdict = as_sent;
    run->verdict.finding = finding;
    return true;
}

static bool enqueue(struct arena *arena, const struct run *run, struct queue_ticket *ticket,
                    struct error *error)
{
    struct error cause;
    return queue_enter(arena, run, ticket, &cause) ||
           (disk_is_full() && free_reserve(run) && queue_enter(arena, run, ticket, &cause)) ||
           fail(error, "nothing ran, since it could not be logged in the queue: %s", cause.text);
}

static bool log_start(struct arena *arena, struct run *run, struct error *error)
{
    struct error cause;
    return log_request(arena, run, &cause) ||
           (disk_is_full() && free_reserve(run) && log_request(arena, run, &cause)) ||
           fail(error, "nothing ran, since it could not be logged: %s", cause.text);
}

static bool finish(struct arena *arena, struct run *run, struct queue_ticket *ticket,
                   const struct error *failure)
{
    lost_find(arena, run);
    const bool ran = log_end(arena, run, failure);
    queue_leave(ticket);
    notify_of_run(run);
    return ran;
}

static bool refuse(struct arena *arena, struct run *run, struct queue_ticket *ticket, struct error *error)
{
    if (ticket->refusal)
        run->verdict.finding = (struct finding){DECISION_DENY, "limit.queue", ticket->refusal};
    queue_leave(ticket);
    if (run->verdict.finding.decision == DECISION_ASK) {
        if (!approval_hold(arena, run, error))
            return false;
        notify_of_run(run);
        return true;
    }
    struct error cause;
    if (!log_request(arena, run, &cause))
        run->log_failure = arena_string(arena, cause.text);
    return true;
}

/* A job is logged before it waits, so it runs as logged or not at all. Its approval is used up already. */
static bool judge_job_again(struct arena *arena, const struct run *run, struct error *error)
{
    struct run again = *run;
    if (!judge(arena, &again, error) || !approval_apply(arena, &again, error))
        return false;
    const struct verdict *fresh = &again.verdict;
    if (fresh->finding.decision < (run->approved ? DECISION_ASK : DECISION_ALLOW))
        return fail(error, "nothing ran: after waiting for its turn it is refused (%s): %s",
                    fresh->finding.code, fresh->finding.reason);
    return equals(plan_text(arena, &fresh->plan), plan_text(arena, &run->verdict.plan)) ||
           fail(error, "nothing ran: the files that it names changed while it waited; send it again");
}

/* The rest of run_request, in a job's supervisor. */
static bool complete_job(struct arena *arena, struct run *run, struct error *error)
{
    QUEUE_TICKET_SCOPED(ticket);
    run->ran = enqueue(arena, run, &ticket, error);
    if (run->ran && ticket.refusal)
        run->outcome = (struct outcome){
            .status = STATUS_REFUSED, .limit_code = "limit.queue", .limit_reason = ticket.refusal};
    else if (run->ran)
        run->ran =
            (!ticket.waited || judge_job_again(arena, run, error)) && execute(arena, run, &ticket, error);
    return finish(arena, run, &ticket, error);
}

static bool may_start(const struct run *run, const struct queue_ticket *ticket)
{
    return run->verdict.finding.decision == DECISION_ALLOW && !ticket->refusal;
}

bool run_request(struct arena *arena, struct run *run, struct error *error)
{
    QUEUE_TICKET_SCOPED(ticket);
    run->secrets = secrets_open(arena, &run->session->config, &run->session->view);
    if (!judge(arena, run, error))
        return false;
    mask_logins(arena, run);
    if (!approval_apply(arena, run, error) || !review(arena, run, error))
        return false;

    /* It waits before it is logged, so that ids are in the order of starting. A job waits in its supervisor.
     */
    const bool is_job = run->detach && !run->verdict.builtin.name;
    if (may_start(run, &ticket) && !is_job && !enqueue(arena, run, &ticket, error))
        return false;

    /* During the wait the branch may have been switched, or files made that a glob matches. */
    if (may_start(run, &ticket) && (ticket.waited || run->approved) &&
        (!judge(arena, run, error) || !approval_use(arena, run, error)))
        return false;
    if (!may_start(run, &ticket))
        return refuse(arena, run, &ticket, error);

    if (!log_start(arena, run, error))
        return false;
    if (is_job)
        return run->detach(arena, run, complete_job, error);
    run->ran = execute(arena, run, &ticket, error);
    return finish(arena, run, &ticket, error);
}

bool run_for_user(struct arena *arena, struct run *run, const struct builtin_call *call, struct error *error)
{
    QUEUE_TICKET_SCOPED(ticket);
    run->secrets = secrets_open(arena, &run->session->config, &run->session->view);
    run->by_user = true;
    run->verdict = (struct verdict){.finding = {DECISION_ALLOW, "rule.allowed", "allowed"},
                                    .plan = {.cwd = run->session->gate.cwd},
                                    .builtin = *call};
    if (!builtin_changes(call))
        return run->ran = execute(arena, run, &ticket, error);
    if (!enqueue(arena, run, &ticket, error))
        return false;
    if (!may_start(run, &ticket))
        return refuse(arena, run, &ticket, error);
    if (!log_start(arena, run, error))
        return false;
    run->ran = execute(arena, run, &ticket, error);
    return finish(arena, run, &ticket, error);
}

int run_status(const struct run *run)
{
    return run->ran ? run->outcome.status : STATUS_REFUSED;
}
