#include "mcp/outbox.h"

#include "base/memory.h"
#include "base/quote.h"

#include <stdlib.h>
#include <string.h>

static void post(struct outbox *outbox, cJSON *message)
{
    ARENA_SCOPED(scratch);
    const char *line = json_print(&scratch, message);
    outbox->lines.arena = &outbox->arena;
    /* An id is echoed as it came, which may not have been UTF-8. */
    text_add(&outbox->lines, quote_utf8(&scratch, line, strlen(line)));
    text_add_char(&outbox->lines, '\n');
    cJSON_Delete(message);
}

static cJSON *envelope(void)
{
    cJSON *message = cJSON_CreateObject();
    json_add_string(message, "jsonrpc", "2.0");
    return message;
}

static void reply(struct outbox *outbox, const struct reply_address *to, const char *kind, cJSON *body)
{
    cJSON *message = envelope();
    cJSON_AddItemToObject(message, "id", to->id ? cJSON_Duplicate(to->id, false) : cJSON_CreateNull());
    cJSON_AddItemToObject(message, kind, body);
    if (to->batch)
        cJSON_AddItemToArray(to->batch->replies, message);
    else
        post(outbox, message);
}

cJSON *outbox_identity(const struct outbox *outbox)
{
    cJSON *identity = cJSON_CreateObject();
    json_add_string(identity, "name", "safesh");
    json_add_string(identity, "version", outbox->version);
    return identity;
}

void outbox_result(struct outbox *outbox, const struct reply_address *to, cJSON *result)
{
    if (to->stateless) {
        if (!json_member(result, "resultType"))
            json_add_string(result, "resultType", "complete");
        cJSON_AddItemToObject(cJSON_AddObjectToObject(result, "_meta"), "io.modelcontextprotocol/serverInfo",
                              outbox_identity(outbox));
    }
    reply(outbox, to, "result", result);
}

void outbox_error(struct outbox *outbox, const struct reply_address *to, enum rpc_error code,
                  const char *message, cJSON *data)
{
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    json_add_string(error, "message", message);
    if (data)
        cJSON_AddItemToObject(error, "data", data);
    reply(outbox, to, "error", error);
}

void outbox_request(struct outbox *outbox, const char *id, const char *method, cJSON *params)
{
    cJSON *message = envelope();
    json_add_string(message, "id", id);
    json_add_string(message, "method", method);
    cJSON_AddItemToObject(message, "params", params);
    post(outbox, message);
}

struct batch *outbox_open_batch(void)
{
    struct batch *batch = memory_resize(NULL, sizeof *batch);
    *batch = (struct batch){cJSON_CreateArray(), .references = 1};
    return batch;
}

void outbox_leave_batch(struct outbox *outbox, struct batch *batch)
{
    if (!batch || --batch->references > 0)
        return;
    if (batch->replies->child)
        post(outbox, batch->replies);
    else
        cJSON_Delete(batch->replies);
    free(batch);
}

size_t outbox_waiting(const struct outbox *outbox)
{
    return outbox->lines.length - outbox->sent;
}

void outbox_advance(struct outbox *outbox, size_t count)
{
    outbox->sent += count;
    if (outbox_waiting(outbox) > 0)
        return;
    arena_release(&outbox->arena);
    *outbox = (struct outbox){.version = outbox->version};
}
