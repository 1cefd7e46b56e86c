#include "run/builtins/reply.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/wait_status.h"
#include "run/output/messages.h"
#include "store/audit.h"
#include "view/resolve.h"

#include <string.h>

/* A sink remembers its own failure, and a command does its work whether or not anyone reads. */
static void write_line(const struct sink *sink, const char *line)
{
    ARENA_SCOPED(arena);
    const char *whole = arena_printf(&arena, "%s\n", line);
    (void)sink->write(sink->context, whole, strlen(whole));
}

void reply_line(const struct reply *reply, const char *format, ...)
{
    ARENA_SCOPED(arena);
    va_list arguments;
    va_start(arguments, format);
    write_line(&reply->out, quote_visible(&arena, arena_vprintf(&arena, format, arguments)));
    va_end(arguments);
}

void reply_say(const struct reply *reply, const char *format, ...)
{
    ARENA_SCOPED(arena);
    va_list arguments;
    va_start(arguments, format);
    message_say(reply->err, arena_vprintf(&arena, format, arguments));
    va_end(arguments);
}

void reply_json(const struct reply *reply, const cJSON *object)
{
    ARENA_SCOPED(arena);
    write_line(&reply->out, json_print(&arena, object));
}

int reply_failure(const struct reply *reply, const struct error *error)
{
    reply_say(reply, "%s", error->text);
    return STATUS_BROKEN;
}

static bool add_path(const struct reply *reply, const char *typed, struct strings *paths, struct error *error)
{
    struct resolved at;
    if (!*typed)
        return fail(error, "an empty argument stands where a path belongs");
    if (resolve_path(reply->arena, &reply->session->view, reply->cwd, typed, LAST_LINK_KEEP, &at) !=
        RESOLVE_OK)
        return fail(error, "%.200s is too long, or runs into a loop of symlinks",
                    quote_word(reply->arena, typed));
    strings_add(reply->arena, paths, at.path);
    return true;
}

bool reply_operands(const struct reply *reply, const char **id, struct strings *paths, struct error *error)
{
    const struct builtin_call *call = reply->call;
    const struct strings *operands = &call->operands;
    *id = NULL;
    for (size_t i = 0; i < operands->count; i++) {
        const char *word = operands->items[i];
        if (i + call->after_dashes >= operands->count || !audit_is_id(word)) {
            if (!add_path(reply, word, paths, error))
                return false;
        } else if (i > 0 || call->since) {
            return fail(error, "name one request, before any path; a file called %s is ./%s", word, word);
        } else {
            *id = word;
        }
    }
    return true;
}

const char *reply_path(const struct reply *reply, const char *path)
{
    return path_from(path, reply->cwd);
}
