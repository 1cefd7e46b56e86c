#include "mcp/calls.h"

#include "base/clock.h"
#include "mcp/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

enum {
    PROGRESS_MS = 2000,
    ANSWER_MS = 50 * 1000, /* Nobody may be there, and clients give a call up after a minute. */
};

#define QUESTION_NAME "approval"
#define CALLS_EACH(call, calls) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */ \
    for (struct tool_call *call = (calls)->slots; (call) < (calls)->slots + CALLS_MAX; (call)++)

static void release(struct calls *calls, struct tool_call *call)
{
    outbox_leave_batch(calls->outbox, call->address.batch);
    arena_release(&call->arena);
    *call = (struct tool_call){0};
}

static void send_result(struct calls *calls, const struct reply_address *to,
                        const struct worker_report *report)
{
    cJSON *result = cJSON_CreateObject(), *content = cJSON_AddArrayToObject(result, "content");
    cJSON *item = json_append_object(content);
    json_add_string(item, "type", "text");
    json_add_string(item, "text", report->text);
    if (report->image) {
        item = json_append_object(content);
        json_add_string(item, "type", "image");
        json_add_string(item, "mimeType", report->image_type);
        json_add_string(item, "data", report->image);
    }
    cJSON_AddBoolToObject(result, "isError", report->failed);
    outbox_result(calls->outbox, to, result);
}

static void send_failure(struct calls *calls, const struct reply_address *to, const char *cause)
{
    ARENA_SCOPED(arena);
    send_result(calls, to, &(struct worker_report){tool_failure(&arena, cause).text, .failed = true});
}

static void conclude(struct calls *calls, struct tool_call *call)
{
    send_result(calls, &call->address, &call->report);
    release(calls, call);
}

/* Questions. Anything but a plain yes leaves the request held, since some clients decline by themselves. */

static cJSON *question_params(const struct tool_call *call)
{
    cJSON *params = cJSON_CreateObject();
    json_add_string(params, "message", call->report.question);
    cJSON_AddItemToObject(params, "requestedSchema",
                          cJSON_Parse("{\"type\":\"object\",\"required\":[\"approve\"],\"properties\":{"
                                      "\"approve\":{\"type\":\"boolean\",\"title\":\"Allow this once\"}}}"));
    return params;
}

static bool is_yes(const cJSON *answer)
{
    return cJSON_IsObject(answer) && equals(json_string(answer, "action", ""), "accept") &&
           cJSON_IsTrue(json_member(json_member(answer, "content"), "approve"));
}

static bool make_nonce(struct tool_call *call)
{
    uint64_t random[2];
    return getrandom(random, sizeof random, 0) == sizeof random &&
           snprintf(call->nonce, sizeof call->nonce, "%016" PRIx64 "%016" PRIx64, random[0], random[1]) > 0;
}

static void ask(struct calls *calls, struct tool_call *call)
{
    call->asked_ms = clock_monotonic_ms();
    call->stage = call->address.stateless ? CALL_RETURNED : CALL_ASKING;
    if (call->stage == CALL_ASKING) {
        outbox_request(calls->outbox, call->nonce, "elicitation/create", question_params(call));
        return;
    }
    cJSON *result = cJSON_CreateObject();
    json_add_string(result, "resultType", "input_required");
    json_add_string(result, "requestState", call->nonce);
    cJSON *request = cJSON_AddObjectToObject(cJSON_AddObjectToObject(result, "inputRequests"), QUESTION_NAME);
    json_add_string(request, "method", "elicitation/create");
    cJSON_AddItemToObject(request, "params", question_params(call));
    outbox_result(calls->outbox, &call->address, result);
}

static void withdraw_question(struct calls *calls, const struct tool_call *call)
{
    cJSON *params = cJSON_CreateObject();
    json_add_string(params, "requestId", call->nonce);
    outbox_request(calls->outbox, NULL, "notifications/cancelled", params);
}

static struct tool_call *find_question(struct calls *calls, enum call_stage stage, const cJSON *nonce)
{
    CALLS_EACH (call, calls)
        if (call->stage == stage && cJSON_IsString(nonce) && equals(call->nonce, nonce->valuestring))
            return call;
    return NULL;
}

static void settle(struct calls *calls, struct tool_call *call, const cJSON *answer)
{
    if (!is_yes(answer)) {
        conclude(calls, call);
        return;
    }
    call->task.approved = call->report.held;
    call->task.earlier = call->report.within_list ? call->report.text : NULL;
    call->stage = CALL_READY;
}

void calls_answer(struct calls *calls, const cJSON *response)
{
    struct tool_call *call = find_question(calls, CALL_ASKING, json_member(response, "id"));
    if (call)
        settle(calls, call, json_member(response, "result"));
}

/* Arrival. */

/* With no slot free, the oldest returned question is forgotten. */
static struct tool_call *free_slot(struct calls *calls)
{
    struct tool_call *oldest = NULL;
    CALLS_EACH (call, calls) {
        if (call->stage == CALL_FREE)
            return call;
        if (call->stage == CALL_RETURNED && (!oldest || call->asked_ms < oldest->asked_ms))
            oldest = call;
    }
    if (oldest)
        release(calls, oldest);
    return oldest;
}

static const cJSON *keep(struct tool_call *call, const cJSON *value)
{
    return json_own(&call->arena, cJSON_Duplicate(value, true));
}

/* The call whose question these params answer. A spent or foreign nonce makes them a new call. */
static struct tool_call *resumed(struct calls *calls, const struct tool_task *task, const cJSON *params)
{
    struct tool_call *call = find_question(calls, CALL_RETURNED, json_member(params, "requestState"));
    return call && call->task.tool == task->tool && cJSON_Compare(call->task.arguments, task->arguments, true)
               ? call
               : NULL;
}

void calls_add(struct calls *calls, const struct reply_address *from, const struct tool *tool,
               const cJSON *params, bool can_ask)
{
    ARENA_SCOPED(scratch);
    const cJSON *arguments = json_member(params, "arguments");
    const struct tool_task task = {
        calls->options, tool, .arguments = cJSON_IsObject(arguments) ? arguments : json_object(&scratch)};
    struct tool_call *earlier = resumed(calls, &task, params), *call = earlier ? earlier : free_slot(calls);
    if (!call) {
        send_failure(calls, from, "too many calls at once; wait for one to end");
        return;
    }
    call->stage = CALL_READY;
    call->address = (struct reply_address){keep(call, from->id), from->batch, from->stateless};
    if (from->batch)
        from->batch->references++;
    call->task = task;
    call->task.arguments = keep(call, task.arguments);
    call->can_ask = can_ask && !from->batch;
    call->progress_token = keep(call, reader_id(json_member(params, "_meta"), "progressToken"));
    call->began_ms = call->progress_ms = clock_monotonic_ms();
    if (earlier)
        settle(calls, call, json_member(json_member(params, "inputResponses"), QUESTION_NAME));
}

/* Cancellation. */

static void cancel(struct calls *calls, struct tool_call *call)
{
    if (call->stage == CALL_ASKING)
        withdraw_question(calls, call);
    if (call->stage == CALL_RUNNING) {
        worker_stop(&call->worker);
        call->stage = CALL_CANCELLED;
    }
    if (call->stage != CALL_CANCELLED)
        release(calls, call);
}

static bool is_open(const struct tool_call *call)
{
    return call->stage != CALL_FREE && call->stage != CALL_RETURNED;
}

/* Exactly: cJSON_Compare lets large numbers differ a little. */
static bool is_same_id(const cJSON *id, const cJSON *other)
{
    return cJSON_Compare(id, other, true) && (!cJSON_IsNumber(id) || id->valuedouble == other->valuedouble);
}

void calls_cancel(struct calls *calls, const cJSON *id)
{
    CALLS_EACH (call, calls)
        if (is_open(call) && is_same_id(call->address.id, id))
            cancel(calls, call);
}

void calls_cancel_all(struct calls *calls)
{
    CALLS_EACH (call, calls)
        cancel(calls, call);
}

/* Work. */

static void start(struct calls *calls, struct tool_call *call)
{
    struct error error;
    call->stage = CALL_RUNNING;
    if (!worker_start(&call->task, &call->worker, &error)) {
        send_failure(calls, &call->address, error.text);
        release(calls, call);
    }
}

static void report_progress(struct calls *calls, struct tool_call *call, uint64_t now)
{
    call->progress_ms = now;
    cJSON *params = cJSON_CreateObject();
    cJSON_AddItemToObject(params, "progressToken", cJSON_Duplicate(call->progress_token, false));
    json_add_count(params, "progress", (now - call->began_ms) / 1000);
    json_add_string(params, "message", call->stage == CALL_ASKING ? "waiting for the user" : "running");
    outbox_request(calls->outbox, NULL, "notifications/progress", params);
}

bool calls_advance(struct calls *calls)
{
    const uint64_t now = clock_monotonic_ms();
    bool any_open = false;
    CALLS_EACH (call, calls) {
        if (call->stage == CALL_READY)
            start(calls, call);
        if (call->stage == CALL_ASKING && now - call->asked_ms >= ANSWER_MS) {
            withdraw_question(calls, call);
            settle(calls, call, NULL);
        }
        if ((call->stage == CALL_RUNNING || call->stage == CALL_ASKING) && call->progress_token &&
            now - call->progress_ms >= PROGRESS_MS)
            report_progress(calls, call, now);
        any_open |= is_open(call);
    }
    return any_open;
}

void calls_reaped(struct calls *calls, pid_t pid, int status)
{
    CALLS_EACH (call, calls) {
        if (call->worker.pid != pid)
            continue;
        call->report = worker_finish(&call->arena, &call->worker, status);
        if (call->stage == CALL_CANCELLED)
            release(calls, call);
        else if (call->report.held && call->can_ask && make_nonce(call))
            ask(calls, call);
        else
            conclude(calls, call);
    }
}
