#include "run/output/steps.h"

#include "base/wait_status.h"
#include "run/output/json.h"

static const char *const WHEN_NAMES[] = {
    [WHEN_ALWAYS] = "always", [WHEN_SUCCESS] = "success", [WHEN_FAILURE] = "failure", [WHEN_PIPED] = "piped"};

static bool read_when(const cJSON *field, enum when *when, struct error *error)
{
    *when = WHEN_SUCCESS;
    if (!field || cJSON_IsNull(field))
        return true;
    for (*when = 0; *when < COUNT_OF(WHEN_NAMES); ++*when)
        if (cJSON_IsString(field) && equals(field->valuestring, WHEN_NAMES[*when]))
            return true;
    return fail(error, "`when` must be success, failure, always or piped");
}

static bool read_step(struct arena *arena, const cJSON *item, struct step *step, struct error *error)
{
    if (!cJSON_IsObject(item))
        return fail(error, "it must be an object, such as {\"command\": \"make\"}");
    cJSON *fields = json_own(arena, cJSON_Duplicate(item, true));
    cJSON_DeleteItemFromObjectCaseSensitive(fields, "when");
    if (json_member(fields, "when"))
        return fail(error, "`when` is given twice");
    if (json_member(fields, "steps"))
        return fail(error, "it is one command, and cannot hold `steps`");
    return read_when(json_member(item, "when"), &step->when, error) &&
           request_from_json(fields, &step->request, error);
}

bool steps_from_json(struct arena *arena, const cJSON *list, struct steps *steps, struct error *error)
{
    const int count = cJSON_GetArraySize(list);
    if (!cJSON_IsArray(list))
        return fail(error, "`steps` must be a list, such as [{\"command\": \"make\"}]");
    if (count == 0)
        return fail(error, "`steps` is empty; give it at least one command");
    if (count > STEPS_MAX)
        return fail(error, "`steps` has %d commands, and the limit is %d", count, STEPS_MAX);
    *steps = (struct steps){0};
    JSON_EACH (item, list) {
        struct step step;
        struct error cause;
        if (!read_step(arena, item, &step, &cause))
            return fail(error, "step %zu: %s", steps->count + 1, cause.text);
        VEC_PUSH(arena, steps, step);
    }
    return true;
}

void steps_add_json(cJSON *object, const char *name, const struct steps *steps)
{
    cJSON *list = cJSON_AddArrayToObject(object, name);
    VEC_EACH (step, steps) {
        cJSON *item = json_append_object(list);
        request_add_json(item, &step->request);
        json_add_string(item, "when", WHEN_NAMES[step->when]);
    }
}

static int status_of(const struct step_result *result)
{
    return result->state == STEP_BROKEN ? STATUS_BROKEN
           : result->run.ran            ? result->run.outcome.status
                                        : STATUS_REFUSED;
}

static const struct step_result *last_tried(const struct step_results *results)
{
    for (size_t i = results->count; i-- > 0;)
        if (results->items[i].state > STEP_SKIPPED)
            return &results->items[i];
    return NULL;
}

int steps_status(const struct step_results *results)
{
    const struct step_result *last = last_tried(results);
    /* A command may take a signal with status 0, but the list is not done. */
    if (last && last->run.outcome.signalled && !status_of(last) && last + 1 < results->items + results->count)
        return STATUS_SIGNALLED + SIGTERM;
    return last ? status_of(last) : 0;
}

static const char *state_name(const struct step_result *result)
{
    static const char *const names[] = {
        [STEP_NOT_REACHED] = "not reached", [STEP_SKIPPED] = "skipped", [STEP_BROKEN] = "failed"};
    const struct run *run = &result->run;
    if (result->state != STEP_SUBMITTED)
        return names[result->state];
    return run->started_job ? "started" : run->ran ? "ran" : run->held ? "held" : "refused";
}

/* An id is worth its room where there is something to undo or to stop. */
static const char *describe(struct arena *arena, const struct step_result *result)
{
    const struct run *run = &result->run;
    if (run->started_job)
        return arena_printf(arena, "job %s", run->id);
    if (!run->ran)
        return state_name(result);
    const bool changed = run->changes.made || run->changes.changed || run->changes.deleted;
    return arena_printf(arena, "exit %d%s", status_of(result),
                        changed ? arena_printf(arena, " (id %s)", run->id) : "");
}

const char *steps_summary(struct arena *arena, const struct step_results *results)
{
    struct strings parts = {0};
    for (size_t first = 0, end; first < results->count; first = end) {
        const char *said = describe(arena, &results->items[first]);
        for (end = first + 1; end < results->count && equals(describe(arena, &results->items[end]), said);)
            end++;
        strings_add(arena, &parts,
                    end == first + 1 ? arena_printf(arena, "step %zu: %s", end, said)
                                     : arena_printf(arena, "steps %zu-%zu: %s", first + 1, end, said));
    }
    return strings_join(arena, &parts, "; ");
}

static void add_step(const struct step_result *result, cJSON *item)
{
    json_add_string(item, "state", state_name(result));
    json_add_string(item, "error", result->failure);
    if (result->state != STEP_SUBMITTED)
        return;
    const struct run *run = &result->run;
    json_add_string(item, "id", run->id);
    json_add_string(item, "code",
                    run->outcome.limit_code ? run->outcome.limit_code : run->verdict.finding.code);
    if (run->ran && !run->started_job)
        json_add_count(item, "exit", (uint64_t)run->outcome.status);
    changes_add_json(item, run);
}

cJSON *steps_result_to_json(struct arena *arena, const struct step_results *results,
                            const struct capture *out, const struct capture *err)
{
    const struct step_result *last = last_tried(results);
    struct run whole = {.verdict.finding = {DECISION_ALLOW, "rule.allowed", "allowed"}};
    if (last && last->state == STEP_SUBMITTED)
        whole = last->run;
    whole.notes = (struct strings){0};
    whole.changes = (struct entry_summary){0};
    whole.outcome.duration_ms = 0;
    VEC_EACH (result, results) {
        strings_extend(arena, &whole.notes, &result->run.notes);
        whole.outcome.duration_ms += result->run.outcome.duration_ms;
        whole.tail_cut |= result->run.tail_cut;
    }
    whole.ran = true;
    whole.started_job = false;
    whole.outcome.status = steps_status(results);
    cJSON *object = result_to_json(arena, &whole, out, err);
    json_add_string(object, "error", last ? last->failure : NULL);
    cJSON *list = cJSON_AddArrayToObject(object, "steps");
    VEC_EACH (result, results)
        add_step(result, json_append_object(list));
    return object;
}
