#include "steps/branches.h"

#include "base/path.h"
#include "base/text.h"

const struct binding *binding_find(const struct binding *state, const char *name)
{
    while (state && !equals(state->name, name))
        state = state->older;
    return state;
}

const char *binding_value(const struct binding *state, const char *name)
{
    const struct binding *binding = binding_find(state, name);
    return binding ? binding->value : NULL;
}

static bool same_text(const char *left, const char *right)
{
    return left == right || (left && right && equals(left, right));
}

const struct binding *branches_bind(struct branches *branches, struct binding binding)
{
    VEC_EACH (known, &branches->bindings)
        if ((*known)->older == binding.older && (*known)->exported == binding.exported &&
            equals((*known)->name, binding.name) && same_text((*known)->value, binding.value))
            return *known;
    struct binding *made = ARENA_NEW(branches->arena, struct binding);
    *made = binding;
    VEC_PUSH(branches->arena, &branches->bindings, made);
    return made;
}

void branches_set(struct branches *branches, const char *name, const char *value)
{
    BRANCHES_EACH_LIVE(branch, branches)
    branch->state = branches_bind(branches, (struct binding){name, value, .older = branch->state});
}

void branches_set_status(struct branches *branches, bool ok)
{
    BRANCHES_EACH_LIVE(branch, branches)
    branch->ok = ok;
}

bool branches_any_live(const struct branches *branches)
{
    BRANCHES_EACH_LIVE(branch, branches)
    return true;
    return false;
}

void branches_pause(struct branches *branches, bool ok, unsigned construct)
{
    BRANCHES_EACH_LIVE(branch, branches)
    branch->paused_by = branch->ok == ok ? construct : 0;
}

void branches_resume(struct branches *branches, unsigned construct)
{
    VEC_EACH (branch, branches)
        if (branch->paused_by == construct)
            branch->paused_by = 0;
}

static bool picks(enum when when, const struct branch *branch)
{
    if (when == WHEN_PIPED)
        return branch->step_ran;
    return when == WHEN_ALWAYS || branch->step_ok == (when == WHEN_SUCCESS);
}

static bool fits(const struct branches *branches, const char *cwd, enum when when)
{
    VEC_EACH (branch, branches) {
        const bool futile = branch->missing && path_within(cwd, branch->missing);
        if (futile ? !branch->paused_by : picks(when, branch) != !branch->paused_by)
            return false;
    }
    return true;
}

static void add_once(struct branches *branches, struct branch branch)
{
    VEC_EACH (known, branches)
        if (known->state == branch.state && known->missing == branch.missing &&
            known->paused_by == branch.paused_by && known->ok == branch.ok &&
            known->step_ok == branch.step_ok && known->step_ran == branch.step_ran)
            return;
    VEC_PUSH(branches->arena, branches, branch);
}

static void pass_step(struct branches *branches, enum when when, bool can_fail)
{
    const struct branches before = *branches;
    *branches = (struct branches){.arena = before.arena, .bindings = before.bindings};
    VEC_EACH (old, &before) {
        struct branch branch = *old;
        branch.step_ran = picks(when, old);
        branch.step_ok = branch.step_ok && !branch.step_ran;
        if (!branch.paused_by) {
            branch.ok = false;
            if (can_fail)
                add_once(branches, branch);
            branch.ok = branch.step_ok = true;
        }
        add_once(branches, branch);
    }
}

bool branches_step(struct branches *branches, const char *cwd, bool can_fail, enum when *when)
{
    const enum when candidates[] = {*when, WHEN_ALWAYS, WHEN_SUCCESS, WHEN_FAILURE, WHEN_PIPED};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (fits(branches, cwd, candidates[i])) {
            *when = candidates[i];
            pass_step(branches, *when, can_fail);
            return true;
        }
    }
    return false;
}
