#include "vet/reviewer_api.h"

#include "base/json.h"
#include "vet/prompt.h"
#include "vet/sources/http.h"

#include <string.h>
#include <time.h>

/* Thinking counts towards the tokens. */
enum { MAX_TOKENS = 8192, MAX_SEARCHES = 5, MAX_TURNS = 4 };

static bool has(const cJSON *object, const char *name, const char *value)
{
    return equals(json_string(object, name, ""), value);
}

static cJSON *add_object(cJSON *array, const char *name, const char *value)
{
    cJSON *object = json_append_object(array);
    json_add_string(object, name, value);
    return object;
}

static void forget_text(struct answer *answer)
{
    answer->text = (struct text){.arena = answer->text.arena};
}

static void count_search(struct answer *answer, bool worked)
{
    ++*(worked ? &answer->good_searches : &answer->failed_searches);
    forget_text(answer);
}

static void write_messages(cJSON *body, const char *question)
{
    json_add_count(body, "max_tokens", MAX_TOKENS);
    json_add_string(body, "system", prompt_instructions);
    json_add_string(add_object(cJSON_AddArrayToObject(body, "messages"), "role", "user"), "content",
                    question);
    cJSON *search = add_object(cJSON_AddArrayToObject(body, "tools"), "type", "web_search_20250305");
    json_add_string(search, "name", "web_search");
    json_add_count(search, "max_uses", MAX_SEARCHES);
}

/* Citations cut a line into many blocks, and a pause may too. */
static const char *read_messages(const cJSON *reply, struct answer *answer)
{
    const cJSON *blocks = json_member(reply, "content");
    if (!cJSON_IsArray(blocks))
        return "no content";
    JSON_EACH (block, blocks) {
        if (has(block, "type", "text"))
            text_add(&answer->text, json_string(block, "text", ""));
        else if (has(block, "type", "web_search_tool_result"))
            count_search(answer, cJSON_IsArray(json_member(block, "content")));
        else if (has(block, "type", "server_tool_use"))
            forget_text(answer);
    }
    return json_string(reply, "stop_reason", "no stop reason");
}

static void write_responses(cJSON *body, const char *question)
{
    json_add_string(body, "instructions", prompt_instructions);
    json_add_string(body, "input", question);
    add_object(cJSON_AddArrayToObject(body, "tools"), "type", "web_search");
    json_add_count(body, "max_output_tokens", MAX_TOKENS);
    cJSON_AddFalseToObject(body, "store");
}

/* NULL if the message is a whole answer. */
static const char *read_output_message(const cJSON *message, struct answer *answer)
{
    forget_text(answer);
    JSON_EACH (part, json_member(message, "content")) {
        if (has(part, "type", "refusal"))
            return "refusal";
        if (has(part, "type", "output_text"))
            text_add(&answer->text, json_string(part, "text", ""));
    }
    return equals(json_string(message, "status", "completed"), "completed") ? NULL : "incomplete";
}

static const char *read_responses(const cJSON *reply, struct answer *answer)
{
    const char *flaw = NULL;
    if (!has(reply, "status", "completed"))
        flaw = json_string(json_member(reply, "incomplete_details"), "reason",
                           json_string(reply, "status", "no status"));
    JSON_EACH (item, json_member(reply, "output")) {
        if (has(item, "type", "web_search_call"))
            count_search(answer, has(item, "status", "completed"));
        else if (!flaw && has(item, "type", "message") && !has(item, "phase", "commentary"))
            flaw = read_output_message(item, answer);
    }
    if (flaw)
        forget_text(answer);
    return flaw ? flaw : "completed";
}

static void write_chat(cJSON *body, const char *question)
{
    cJSON *messages = cJSON_AddArrayToObject(body, "messages");
    json_add_string(add_object(messages, "role", "system"), "content", prompt_instructions);
    json_add_string(add_object(messages, "role", "user"), "content", question);
    cJSON_AddFalseToObject(body, "stream");
}

static const char *read_chat(const cJSON *reply, struct answer *answer)
{
    const cJSON *choice = cJSON_GetArrayItem(json_member(reply, "choices"), 0),
                *message = json_member(choice, "message");
    text_add(&answer->text, json_string(message, "content", ""));
    return *json_string(message, "refusal", "") ? "refusal"
                                                : json_string(choice, "finish_reason", "no finish reason");
}

static const struct api {
    const char *path, *key_header, *version_header;
    void (*write)(cJSON *body, const char *question);
    const char *(*read)(const cJSON *reply, struct answer *answer); /* Gives why the model stopped. */
    const char *finished, *paused;
    const char *workspace_header; /* For a key that is not scoped to one workspace. */
} APIS[] = {
    [REVIEWER_ANTHROPIC] = {"/messages", "x-api-key:", "anthropic-version:", write_messages, read_messages,
                            "end_turn", "pause_turn", "anthropic-workspace-id:"},
    [REVIEWER_OPENAI] = {"/responses", "Authorization: Bearer", NULL, write_responses, read_responses,
                         "completed", NULL, NULL},
    [REVIEWER_CHAT] = {"/chat/completions", "Authorization: Bearer", NULL, write_chat, read_chat, "stop",
                       NULL, NULL},
};

/* Servers' manuals give the address in three ways: the host, the base, or the whole endpoint. */
static const char *endpoint(struct arena *arena, const char *url, const struct api *api)
{
    if (ends_with(url, api->path))
        return url;
    const bool is_host = !strchr(strchr(url, '/') + 2, '/');
    return arena_printf(arena, "%s%s%s", url, is_host ? "/v1" : "", api->path);
}

static struct http_request request_for(struct arena *arena, const struct reviewer_settings *settings,
                                       const char *key)
{
    const struct api *api = &APIS[settings->api];
    struct http_request request = {.url = endpoint(arena, settings->url, api)};
    if (key)
        strings_add(arena, &request.headers, arena_printf(arena, "%s %s", api->key_header, key));
    if (api->version_header)
        strings_add(arena, &request.headers,
                    arena_printf(arena, "%s %s", api->version_header, settings->version));
    if (api->workspace_header && settings->workspace_id)
        strings_add(arena, &request.headers,
                    arena_printf(arena, "%s %s", api->workspace_header, settings->workspace_id));
    return request;
}

/* A complaint about a key tends to quote a part of it, so that one is not passed on. */
static const cJSON *post(struct arena *arena, const struct http_request *request, const char **problem)
{
    const struct http_reply reply = http_send(arena, request);
    struct error error;
    const cJSON *body = json_parse_object(arena, reply.body, reply.length, &error);
    const char *complaint =
        json_string(json_member(body, "error"), "message", json_string(body, "error", NULL));
    if (reply.status == 401 || reply.status == 403)
        *problem = arena_printf(arena, "%s; check its key", reply.problem);
    else if (complaint)
        *problem = arena_printf(arena, "HTTP %ld: %s", reply.status, complaint);
    else if (reply.problem)
        *problem = reply.problem;
    else if (!body)
        *problem = arena_printf(arena, "its reply cannot be read: %s", error.text);
    else
        return body;
    return NULL;
}

/* The turn goes back unchanged, since its search results are signed. */
static void add_turn(cJSON *body, const cJSON *reply)
{
    cJSON_AddItemToObject(add_object(json_member(body, "messages"), "role", "assistant"), "content",
                          cJSON_Duplicate(json_member(reply, "content"), true));
}

bool reviewer_api_ask(const struct reviewer_settings *settings, const char *key, const char *question,
                      struct answer *answer, const char **problem)
{
    struct arena *arena = answer->text.arena;
    const struct api *api = &APIS[settings->api];
    struct http_request request = request_for(arena, settings, key);
    cJSON *body = json_object(arena);
    json_add_string(body, "model", settings->model);
    api->write(body, question);
    const time_t deadline = time(NULL) + (time_t)settings->timeout;
    time_t left = (time_t)settings->timeout;
    for (int turn = 0; turn < MAX_TURNS && left > 0; turn++, left = deadline - time(NULL)) {
        request.json = json_print(arena, body);
        request.timeout = (uint64_t)left;
        const cJSON *reply = post(arena, &request, problem);
        if (!reply)
            return false;
        const char *stop = api->read(reply, answer);
        *problem = arena_printf(arena, "it stopped early (%s)", stop);
        if (!api->paused || !equals(stop, api->paused))
            return equals(stop, api->finished);
        add_turn(body, reply);
    }
    return false;
}
