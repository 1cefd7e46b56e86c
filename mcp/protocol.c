#include "mcp/protocol.h"

#define STATELESS_REVISION "2026-07-28"
#define BATCH_REVISION "2025-03-26"
#define META_VERSION "io.modelcontextprotocol/protocolVersion"
#define META_CAPABILITIES "io.modelcontextprotocol/clientCapabilities"

/* Newest first. */
static const char *const HANDSHAKE_REVISIONS[] = {"2025-11-25", "2025-06-18", BATCH_REVISION, "2024-11-05"};

static const char INSTRUCTIONS[] =
    "safesh is the shell here. Use `run` for every command, with `steps` for several, and "
    "`read`, `write` and `edit` for files. `undo` takes a mistake back.";

static void refuse(struct protocol *protocol, const struct reply_address *to, enum rpc_error code,
                   const char *why)
{
    outbox_error(&protocol->outbox, to, code, why, NULL);
}

/* An empty capability means forms; one that names only `url` does not. */
static bool shows_forms(const cJSON *capabilities)
{
    const cJSON *elicitation = json_member(capabilities, "elicitation");
    return cJSON_IsObject(elicitation) &&
           (json_member(elicitation, "form") || !json_member(elicitation, "url"));
}

static cJSON *introduction(void)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddObjectToObject(cJSON_AddObjectToObject(result, "capabilities"), "tools");
    json_add_string(result, "instructions", INSTRUCTIONS);
    return result;
}

static void add_stateless_revisions(cJSON *object, const char *name)
{
    cJSON_AddItemToArray(cJSON_AddArrayToObject(object, name), cJSON_CreateString(STATELESS_REVISION));
}

static void forbid_caching(cJSON *result)
{
    json_add_count(result, "ttlMs", 0);
    json_add_string(result, "cacheScope", "private");
}

static void on_initialize(struct protocol *protocol, const struct reply_address *from, const cJSON *params)
{
    const char *revision = HANDSHAKE_REVISIONS[0];
    for (size_t i = 0; i < COUNT_OF(HANDSHAKE_REVISIONS); i++)
        if (equals(HANDSHAKE_REVISIONS[i], json_string(params, "protocolVersion", "")))
            revision = HANDSHAKE_REVISIONS[i];
    protocol->takes_batches = equals(revision, BATCH_REVISION);
    protocol->can_ask = shows_forms(json_member(params, "capabilities"));
    cJSON *result = introduction();
    json_add_string(result, "protocolVersion", revision);
    cJSON_AddItemToObject(result, "serverInfo", outbox_identity(&protocol->outbox));
    outbox_result(&protocol->outbox, from, result);
}

static void on_discover(struct protocol *protocol, const struct reply_address *from, const cJSON *params)
{
    (void)params;
    cJSON *result = introduction();
    add_stateless_revisions(result, "supportedVersions");
    forbid_caching(result);
    outbox_result(&protocol->outbox, from, result);
}

static void on_ping(struct protocol *protocol, const struct reply_address *from, const cJSON *params)
{
    (void)params;
    outbox_result(&protocol->outbox, from, cJSON_CreateObject());
}

static void on_list(struct protocol *protocol, const struct reply_address *from, const cJSON *params)
{
    (void)params;
    cJSON *result = cJSON_CreateObject();
    tools_describe(cJSON_AddArrayToObject(result, "tools"));
    if (from->stateless)
        forbid_caching(result);
    outbox_result(&protocol->outbox, from, result);
}

static void on_call(struct protocol *protocol, const struct reply_address *from, const cJSON *params)
{
    const struct tool *tool = tool_find(json_string(params, "name", ""));
    const cJSON *arguments = json_member(params, "arguments");
    if (!tool)
        refuse(protocol, from, RPC_INVALID_PARAMS, "unknown tool; see tools/list");
    else if (arguments && !cJSON_IsObject(arguments) && !cJSON_IsNull(arguments))
        refuse(protocol, from, RPC_INVALID_PARAMS, "`arguments` must be an object");
    else
        calls_add(&protocol->calls, from, tool, params,
                  from->stateless ? shows_forms(json_member(json_member(params, "_meta"), META_CAPABILITIES))
                                  : protocol->can_ask);
}

static const struct method {
    const char *name;
    void (*act)(struct protocol *protocol, const struct reply_address *from, const cJSON *params);
} methods[] = {
    {"initialize", on_initialize}, {"server/discover", on_discover}, {"ping", on_ping},
    {"tools/list", on_list},       {"tools/call", on_call},
};

/* Refuses the request if it is false. */
static bool check_stateless(struct protocol *protocol, const struct reply_address *from, const cJSON *meta)
{
    const char *revision = cJSON_GetStringValue(json_member(meta, META_VERSION));
    if (revision && !equals(revision, STATELESS_REVISION)) {
        cJSON *data = cJSON_CreateObject();
        add_stateless_revisions(data, "supported");
        json_add_string(data, "requested", revision);
        outbox_error(&protocol->outbox, from, RPC_UNSUPPORTED_VERSION, "unsupported protocol version", data);
        return false;
    }
    const bool whole = revision && cJSON_IsObject(json_member(meta, META_CAPABILITIES));
    if (!whole)
        refuse(protocol, from, RPC_INVALID_PARAMS, "`_meta` needs " META_VERSION " and " META_CAPABILITIES);
    return whole;
}

static void on_request(struct protocol *protocol, struct reply_address from, const char *name,
                       const cJSON *params)
{
    const cJSON *meta = json_member(params, "_meta");
    from.stateless = json_member(meta, META_VERSION) || equals(name, "server/discover");
    if (from.stateless && !check_stateless(protocol, &from, meta))
        return;
    for (const struct method *method = methods; method < methods + COUNT_OF(methods); method++) {
        if (equals(method->name, name)) {
            method->act(protocol, &from, params);
            return;
        }
    }
    refuse(protocol, &from, RPC_NO_METHOD, "unknown method");
}

static void on_message(struct protocol *protocol, const cJSON *message, struct batch *batch)
{
    const struct reply_address from = {reader_id(message, "id"), .batch = batch};
    const char *method = cJSON_GetStringValue(json_member(message, "method"));
    const char *dialect = cJSON_GetStringValue(json_member(message, "jsonrpc"));
    const cJSON *params = json_member(message, "params");
    if (!method && (json_member(message, "result") || json_member(message, "error"))) {
        calls_answer(&protocol->calls, message);
    } else if (method && !json_member(message, "id")) {
        if (equals(method, "notifications/cancelled"))
            calls_cancel(&protocol->calls, reader_id(params, "requestId"));
    } else if (!method || !from.id || !dialect || !equals(dialect, "2.0")) {
        refuse(protocol, &from, RPC_INVALID_REQUEST,
               "a request needs \"jsonrpc\":\"2.0\", a method, and a string or whole number as its id");
    } else if (params && !cJSON_IsObject(params) && !cJSON_IsNull(params)) {
        refuse(protocol, &from, RPC_INVALID_PARAMS, "`params` must be an object");
    } else if (protocol->refusal && starts_with(method, "tools/")) {
        refuse(protocol, &from, RPC_INVALID_REQUEST, protocol->refusal);
    } else {
        on_request(protocol, from, method, params);
    }
}

static void on_batch(struct protocol *protocol, const cJSON *messages)
{
    if (!protocol->takes_batches || !messages->child || cJSON_GetArraySize(messages) > CALLS_MAX) {
        ARENA_SCOPED(scratch);
        refuse(protocol, &(struct reply_address){0}, RPC_INVALID_REQUEST,
               arena_printf(&scratch, "a batch needs revision " BATCH_REVISION " and 1 to %d messages",
                            CALLS_MAX));
        return;
    }
    struct batch *batch = outbox_open_batch();
    JSON_EACH (message, messages)
        on_message(protocol, message, batch);
    outbox_leave_batch(&protocol->outbox, batch);
}

static void on_line(struct protocol *protocol)
{
    struct reply_address from = {0};
    struct error error;
    const cJSON *value = reader_parse(&protocol->reader, &from.id, &error);
    if (!value)
        refuse(protocol, &from, RPC_PARSE,
               arena_printf(&protocol->reader.arena, "cannot read the message: %s", error.text));
    else if (cJSON_IsArray(value))
        on_batch(protocol, value);
    else
        on_message(protocol, value, NULL);
}

void protocol_feed(struct protocol *protocol, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end && reader_take(&protocol->reader, &bytes, end);) {
        if (!reader_is_blank(&protocol->reader))
            on_line(protocol);
        reader_clear(&protocol->reader);
    }
}

static void release(void *object)
{
    struct protocol *protocol = object;
    calls_cancel_all(&protocol->calls);
    reader_clear(&protocol->reader);
    outbox_advance(&protocol->outbox, outbox_waiting(&protocol->outbox));
}

struct protocol *protocol_open(struct arena *arena, const struct session_options *options,
                               const char *version)
{
    struct protocol *protocol = ARENA_NEW(arena, struct protocol);
    protocol->outbox.version = version;
    protocol->calls.options = options;
    protocol->calls.outbox = &protocol->outbox;
    arena_defer(arena, release, protocol);
    return protocol;
}
