/* Whatever a client sends, every line that comes back is JSON-RPC in UTF-8, however the bytes were cut up.
 * Calls are accepted and cancelled, but none is started. */
#include "base/quote.h"
#include "mcp/protocol.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *replies_to(struct arena *arena, const char *bytes, size_t size, size_t piece)
{
    struct protocol *protocol = protocol_open(arena, NULL, "0");
    for (size_t at = 0; at < size; at += piece)
        protocol_feed(protocol, bytes + at, piece < size - at ? piece : size - at);
    protocol_feed(protocol, "\n", 1);
    calls_cancel_all(&protocol->calls);
    return text_string(&protocol->outbox.lines);
}

static bool is_reply(const cJSON *message)
{
    return json_member(message, "jsonrpc") && json_member(message, "id") &&
           !json_member(message, "result") != !json_member(message, "error");
}

static bool is_sound(const char *line)
{
    cJSON *value = cJSON_Parse(line);
    bool sound = cJSON_IsArray(value) ? value->child != NULL : is_reply(value);
    for (const cJSON *item = cJSON_IsArray(value) ? value->child : NULL; item; item = item->next)
        sound &= is_reply(item);
    cJSON_Delete(value);
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const char *replies = replies_to(&arena, (const char *)data, size, size);
    if (!equals(replies, replies_to(&arena, (const char *)data, size, 7)) ||
        !equals(replies, quote_utf8(&arena, replies, strlen(replies))))
        abort();
    const struct strings lines = strings_split(&arena, replies, "\n");
    VEC_EACH (line, &lines)
        if (!is_sound(*line))
            abort();
    return 0;
}
