/* Whatever a client sends, a call that changes files is refused or names them, each as a part of the message.
 * The same bytes are scanned as a client's settings, which a project supplies. */
#include "base/text.h"
#include "cli/hook/message.h"
#include "view/clients.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_sound(struct arena *arena, const struct hook_message *message)
{
    if (message->event != HOOK_BEFORE || message->tool->use < USE_WRITE)
        return *message->cwd == '/';
    const char *input = json_print(arena, message->input);
    VEC_EACH (path, &message->paths) {
        const char *quoted = json_print(arena, json_own(arena, cJSON_CreateString(path->path)));
        if (path->use < USE_WRITE || !strstr(input, arena_copy(arena, quoted + 1, strlen(quoted) - 2)))
            return false;
    }
    return message->paths.count > 0 && message->paths.count <= HOOK_MAX_PATHS;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    for (const struct client *client = clients; client < clients + client_count; client++) {
        struct hook_message message;
        struct error error;
        if (hook_message_read(&arena, client, (const char *)data, size, &message, &error) &&
            !is_sound(&arena, &message))
            abort();
    }
    struct strings scripts = {0};
    const char *text = arena_copy(&arena, (const char *)data, size);
    clients_scan_settings(&arena, "/home/me", text, false, &scripts);
    clients_scan_settings(&arena, "/home/me", text, true, &scripts);
    VEC_EACH (script, &scripts)
        if (!**script)
            abort();
    return 0;
}
