#include "run/call.h"

#include "base/path.h"
#include "run/job.h"
#include "run/output/json.h"
#include "run/output/mask.h"
#include "store/steps.h"

#include <string.h>

bool call_input_from_json(struct arena *arena, const cJSON *object, struct call_input *input,
                          struct error *error)
{
    *input = (struct call_input){0};
    const cJSON *list = json_member(object, "steps");
    if (!list)
        return request_from_json(object, &input->request, error);
    cJSON *rest = json_own(arena, cJSON_Duplicate(object, true));
    cJSON_DeleteItemFromObjectCaseSensitive(rest, "steps");
    if (json_member(rest, "steps"))
        return fail(error, "`steps` is given twice");
    if (cJSON_IsNull(list))
        return request_from_json(rest, &input->request, error);
    return request_fields_from_json(rest, &input->request, error) &&
           (!input->request.command || fail(error, "give `command` or `steps`, not both")) &&
           steps_from_json(arena, list, &input->steps, error);
}

bool call_input_from_text(struct arena *arena, const struct text *text, struct call_input *input,
                          struct error *error)
{
    const cJSON *value = json_parse(arena, text_string(text), text->length, error);
    if (!value)
        return false;
    if (!json_member(value, "steps"))
        return steps_from_json(arena, value, &input->steps, error);
    if (cJSON_GetArraySize(value) > 1)
        return fail(error, "it may hold `steps` alone; give each step its own `command` and other fields");
    return steps_from_json(arena, json_member(value, "steps"), &input->steps, error);
}

static bool add_steps(struct agent_call *call, const struct steps *steps, const struct request *defaults,
                      struct error *error)
{
    if (defaults->input_length || defaults->background)
        return fail(error, "`%s` cannot apply to several steps; set it on the one that needs it",
                    defaults->background ? "background" : "stdin");
    call->is_list = true;
    VEC_EACH (step, steps) {
        struct step_result result = {.step = *step};
        struct request *request = &result.step.request;
        if (defaults->cwd && *defaults->cwd)
            request->cwd = request->cwd ? path_join(call->arena, defaults->cwd, request->cwd) : defaults->cwd;
        if (!request->description)
            request->description = defaults->description;
        if (!request->timeout && !request->background)
            request->timeout = defaults->timeout;
        if (!request->head && !request->tail) {
            request->head = defaults->head;
            request->tail = defaults->tail;
        }
        VEC_PUSH(call->arena, &call->results, result);
    }
    return true;
}

/* The steps run where the refused line would have, wherever `continue` is sent from. */
static bool add_stored_steps(struct agent_call *call, const char *id, struct request defaults,
                             struct error *error)
{
    cJSON *record = steps_load(call->arena, call->session->view.state, id, error);
    if (!record || !mask_unseal(call->arena, call->session, record, error))
        return false;
    struct steps steps;
    call->cwd = json_string(record, "cwd", call->cwd);
    defaults.cwd = NULL;
    return steps_from_json(call->arena, json_member(record, "steps"), &steps, error) &&
           add_steps(call, &steps, &defaults, error);
}

bool call_open(struct arena *arena, const struct session *session, const struct call_input *input,
               struct agent_call *call, struct error *error)
{
    *call = (struct agent_call){.arena = arena, .session = session, .cwd = session->gate.cwd};
    if (input->steps.count)
        return add_steps(call, &input->steps, &input->request, error);
    const char *id = builtin_unwrap_continue(arena, &input->request, &call->wants_json);
    if (id)
        return add_stored_steps(call, id, input->request, error);
    VEC_PUSH(arena, &call->results, (struct step_result){.step = {input->request, WHEN_ALWAYS}});
    return true;
}

static bool is_due(const struct agent_call *call, enum when when)
{
    if (when == WHEN_PIPED)
        return !call->skipped;
    return when == WHEN_ALWAYS || call->failed == (when == WHEN_FAILURE);
}

struct step_result *call_next(struct agent_call *call)
{
    while (!call->over && call->next < call->results.count) {
        struct step_result *step = &call->results.items[call->next++];
        call->skipped = !is_due(call, step->step.when);
        step->state = STEP_SKIPPED;
        step->run = (struct run){.request = &step->step.request, .input_fd = -1};
        if (!call->skipped)
            return step;
    }
    return NULL;
}

/* An earlier step may have made a repository, a virtual environment or a protected file, which change the
 * view. */
static const struct session *session_for(const struct agent_call *call, struct error *error)
{
    if (call->next == 1 && call->cwd == call->session->gate.cwd)
        return call->session;
    struct session *session = ARENA_NEW(call->arena, struct session);
    struct session_options options = call->session->options;
    options.workspace = call->session->view.workspace;
    if (!session_open(call->arena, &options, session, error))
        return NULL;
    session->gate.cwd = call->cwd;
    return session;
}

static struct steps rest_of_list(const struct agent_call *call)
{
    struct steps steps = {0};
    VEC_PUSH(call->arena, &steps,
             (struct step){call->results.items[call->next - 1].step.request, WHEN_ALWAYS});
    for (size_t i = call->next; i < call->results.count; i++)
        VEC_PUSH(call->arena, &steps, call->results.items[i].step);
    return steps;
}

static void store_steps(const struct agent_call *call, struct run *run)
{
    const enum continuation kind = call->is_list && run->held ? CONTINUE_REST : CONTINUE_NEXT;
    const struct steps steps = kind == CONTINUE_REST ? rest_of_list(call) : run->verdict.next;
    if (!steps.count || !run->id)
        return;
    cJSON *record = json_object(call->arena);
    json_add_string(record, "cwd", call->cwd);
    steps_add_json(record, "steps", &steps);
    mask_seal(call->arena, call->session, record);
    struct error error;
    if (steps_store(call->session->view.state, run->id, record, &error))
        run->continuation = kind;
    else
        strings_add(call->arena, &run->notes,
                    arena_printf(call->arena, "its steps were not kept: %s", error.text));
}

void call_submit(struct agent_call *call, struct step_result *step)
{
    struct run *run = &step->run;
    struct error error;
    run->session = session_for(call, &error);
    step->state = run->session && job_submit(call->arena, run, &error) ? STEP_SUBMITTED : STEP_BROKEN;
    if (step->state == STEP_BROKEN)
        step->failure = arena_string(call->arena, error.text);
    else if (!run->ran)
        store_steps(call, run);
    if (run->secrets) {
        step->failure = secrets_mask(run->secrets, call->arena, step->failure);
        mask_messages(call->arena, run);
    }
    call->failed = run_status(run) != 0;
    call->over = step->state == STEP_BROKEN || !run->ran || run->outcome.signalled;
}
