#include "run/output/json.h"

#include "run/output/messages.h"
#include "run/output/steps.h"

#include <string.h>

static bool read_string(const cJSON *field, const char **string, struct error *error)
{
    *string = cJSON_GetStringValue(field);
    return *string || fail(error, "`%s` must be a string", field->string);
}

static bool read_count(const cJSON *field, uint64_t *count, struct error *error)
{
    return (json_count(field, count) && *count > 0) ||
           fail(error, "`%s` must be a whole number above 0", field->string);
}

static bool read_flag(const cJSON *field, bool *flag, struct error *error)
{
    *flag = cJSON_IsTrue(field);
    return cJSON_IsBool(field) || fail(error, "`%s` must be true or false", field->string);
}

static bool read_field(const cJSON *field, struct request *request, struct error *error)
{
    const struct {
        const char *name;
        const char **string;
        uint64_t *count;
        bool *flag;
    } known[] = {
        {"command", .string = &request->command},
        {"cwd", .string = &request->cwd},
        {"description", .string = &request->description},
        {"stdin", .string = &request->input},
        {"head", .count = &request->head},
        {"tail", .count = &request->tail},
        {"timeout", .count = &request->timeout},
        {"background", .flag = &request->background},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!equals(field->string, known[i].name))
            continue;
        if (cJSON_IsNull(field))
            return true;
        if (known[i].string)
            return read_string(field, known[i].string, error);
        return known[i].count ? read_count(field, known[i].count, error)
                              : read_flag(field, known[i].flag, error);
    }
    return fail(error,
                "unknown field `%.60s`; a request has command, cwd, stdin, head, tail, timeout, background "
                "and description",
                field->string);
}

bool request_fields_from_json(const cJSON *object, struct request *request, struct error *error)
{
    *request = (struct request){0};
    JSON_EACH (field, object) {
        if (!read_field(field, request, error))
            return false;
        /* Parsers differ on which of the two counts. */
        if (json_member(object, field->string) != field)
            return fail(error, "`%s` is given twice", field->string);
    }
    request->command_length = request->command ? strlen(request->command) : 0;
    request->input_length = request->input ? strlen(request->input) : 0;
    return true;
}

bool request_from_json(const cJSON *object, struct request *request, struct error *error)
{
    return request_fields_from_json(object, request, error) &&
           (request->command || fail(error, "`command` is missing"));
}

void request_add_json(cJSON *object, const struct request *request)
{
    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {{"head", request->head}, {"tail", request->tail}, {"timeout", request->timeout}};
    json_add_string(object, "command", request->command);
    json_add_string(object, "cwd", request->cwd);
    json_add_string(object, "stdin", request->input);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i].value)
            json_add_count(object, counts[i].name, counts[i].value);
    if (request->background)
        cJSON_AddTrueToObject(object, "background");
}

cJSON *verdict_to_json(struct arena *arena, const struct verdict *verdict)
{
    cJSON *object = json_object(arena);
    json_add_string(object, "decision", decision_name(verdict->finding.decision));
    json_add_string(object, "code", verdict->finding.code);
    json_add_string(object, "reason", message_reason(arena, verdict->finding.reason));
    json_add_strings(object, "argv", &verdict->plan.argv);
    steps_add_json(object, "next", &verdict->next);
    return object;
}

static void add_stream(cJSON *object, const char *name, const struct capture *capture)
{
    ARENA_SCOPED(scratch);
    const struct text text = capture_text(&scratch, capture);
    json_add_bytes(object, name, text_string(&text), text.length);
}

void changes_add_json(cJSON *fields, const struct run *run)
{
    const struct entry_summary *summary = &run->changes;
    if (run->outcome.unrecorded)
        cJSON_AddTrueToObject(fields, "unrecorded");
    if (!summary->made && !summary->changed && !summary->deleted)
        return;
    cJSON *counts = cJSON_AddObjectToObject(fields, "changes");
    json_add_count(counts, "made", summary->made);
    json_add_count(counts, "changed", summary->changed);
    json_add_count(counts, "deleted", summary->deleted);
}

cJSON *result_to_json(struct arena *arena, const struct run *run, const struct capture *out,
                      const struct capture *err)
{
    struct verdict verdict = run->verdict;
    if (run->outcome.limit_code) {
        verdict.finding.code = run->outcome.limit_code;
        verdict.finding.reason = run->outcome.limit_reason;
    }
    cJSON *object = verdict_to_json(arena, &verdict);
    if (verdict.finding.decision != DECISION_DENY || run->continuation)
        json_add_string(object, "id", run->id);
    if (run->notes.count)
        json_add_strings(object, "notes", &run->notes);
    if (run->started_job)
        cJSON_AddTrueToObject(object, "background");
    if (!run->ran || run->started_job)
        return object;
    json_add_count(object, "exit", (uint64_t)run->outcome.status);
    add_stream(object, "stdout", out);
    add_stream(object, "stderr", err);
    cJSON_AddBoolToObject(object, "truncated",
                          run->tail_cut || capture_truncated(out) || capture_truncated(err));
    json_add_count(object, "duration_ms", run->outcome.duration_ms);
    changes_add_json(object, run);
    return object;
}
