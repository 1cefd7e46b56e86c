#include "undo/restore/restore.h"

#include "base/file.h"
#include "undo/journal/expiry.h"
#include "undo/restore/plan.h"

static void report_item(const struct restore_plan *plan, const struct item *item,
                        struct restore_result *result)
{
    struct restore_step step = {
        .path = item->path, .disposable = item->disposable || item->skipped, .is_ref = item->is_ref};
    if (item->conflict && (result->refused || item->stuck))
        step.why = item->conflict;
    else if (item->expired)
        step.action = RESTORE_EXPIRED;
    else if (item->skipped)
        step.action = RESTORE_SKIPPED;
    else if (item->task == TASK_REMOVE)
        step.action = RESTORE_REMOVE;
    else if (item->task != TASK_NONE)
        step.action = item->present.mode ? RESTORE_REVERT : RESTORE_BRING_BACK;
    else
        return;
    VEC_PUSH(plan->arena, &result->steps, step);
}

static void report(const struct restore_plan *plan, struct restore_result *result)
{
    for (size_t left = plan->history.requests.count; left > 0; left--) {
        const struct past *past = &plan->history.requests.items[left - 1];
        if (past->chosen)
            strings_add(plan->arena, &result->ids, past->entry.summary.id);
    }
    result->refused = plan->lacks_space;
    VEC_EACH (slot, &plan->items)
        result->refused = result->refused || ((*slot)->conflict && !plan->options->force);
    VEC_EACH (move, &plan->ref_moves)
        result->refused = result->refused || (move->conflict && !plan->options->force);
    VEC_EACH (slot, &plan->items)
        report_item(plan, *slot, result);
    VEC_EACH (move, &plan->ref_moves) {
        if (move->conflict && (result->refused || move->stuck))
            VEC_PUSH(plan->arena, &result->steps,
                     (struct restore_step){RESTORE_CONFLICT, move->path, move->conflict, .is_ref = true});
        else
            VEC_PUSH(plan->arena, &result->refs, *move);
    }
}

static bool fail_undone(const struct restore_plan *plan, struct error *error)
{
    return fail(error, "request %s is already undone", plan->history.first->entry.summary.id);
}

/* Leaves the files as it found them. */
static bool make_plan(struct restore_plan *plan, struct error *error)
{
    if (!scratch_tidy(plan->scratch, error) || !history_read(&plan->history, plan->options, error))
        return false;
    if (plan->history.first->undone && !plan->options->since)
        return fail_undone(plan, error);
    if (!plan_read_mtimes(plan, error))
        return false;
    plan_gather(plan);
    if (!plan_gather_refs(plan, error))
        return false;
    if (plan->items.count + plan->ref_moves.count == 0 && plan->options->paths.count > 0)
        return fail(error, "request %s changed none of those paths", plan->history.first->entry.summary.id);
    bool checked = plan_check(plan, error);
    if (checked) {
        plan_find_moves(plan);
        plan_check_refs(plan);
        checked = plan_check_space(plan, error) && plan_decide_mtimes(plan, error);
    }
    struct error later;
    return scratch_tidy(plan->scratch, checked ? error : &later) && checked;
}

/* Not if a part is left that another undo, given a write grant, could still take back. */
static bool note_undone(const struct restore_plan *plan, struct recorder *recorder, struct error *error)
{
    VEC_EACH (slot, &plan->items)
        if ((*slot)->stuck && !journal_root_of(plan->journal, (*slot)->path))
            return true;
    VEC_EACH (past, &plan->history.requests)
        if (past->chosen && !recorder_note_undone(recorder, past->entry.summary.id, error))
            return false;
    return true;
}

/* A journal that is full must not stand in the way of an undo. */
static const struct journal *with_more_room(struct arena *arena, const struct journal *journal)
{
    struct config *config = ARENA_NEW(arena, struct config);
    *config = *journal->config;
    config->undo.keep_size = UINT64_MAX / 4;
    struct journal *roomy = ARENA_NEW(arena, struct journal);
    *roomy = *journal;
    roomy->config = config;
    return roomy;
}

static bool execute_plan(struct restore_plan *plan, struct error *error)
{
    ARENA_SCOPED(arena);
    struct recorder *recorder;
    if (!recorder_open(&arena, with_more_room(&arena, plan->journal), plan->options->own_id, &recorder,
                       error))
        return false;
    struct error cause, later;
    const bool prepared = recorder_note_undo(recorder, &cause) &&
                          plan_set_new_mtimes(plan, recorder, &cause) && plan_prepare(plan, recorder, &cause);
    const bool done = prepared && plan_apply(plan, recorder, &cause) &&
                      plan_apply_refs(plan, recorder, &cause) &&
                      (plan->options->paths.count > 0 || note_undone(plan, recorder, &cause));
    const bool tidied = done || scratch_tidy(plan->scratch, &later);
    struct entry_summary summary;
    const bool recorded = recorder_finish(recorder, &summary, &later);
    if (done)
        return recorded || fail(error, "the files are restored, but %s", later.text);
    return fail(error, "%s; %s", cause.text,
                !prepared && tidied ? "nothing was changed"
                                    : "the undo stopped partway and lost nothing: run it again to finish it");
}

bool restore(struct arena *arena, const struct journal *journal, const struct restore_options *options,
             struct restore_result *result, struct error *error)
{
    *result = (struct restore_result){0};
    FD_SCOPED lock = expiry_lock(journal, error);
    if (lock < 0)
        return false;
    struct restore_plan *plan = ARENA_NEW(arena, struct restore_plan);
    *plan = (struct restore_plan){.arena = arena,
                                  .journal = journal,
                                  .options = options,
                                  .history = {.arena = arena, .journal = journal},
                                  .scratch = scratch_open(arena, journal)};
    if (!make_plan(plan, error))
        return false;
    report(plan, result);
    if (plan->history.first->undone && result->steps.count + result->refs.count == 0)
        return fail_undone(plan, error);
    if (options->veto)
        options->veto(arena, journal->view, options, result);
    return result->refused || options->dry_run || execute_plan(plan, error);
}
