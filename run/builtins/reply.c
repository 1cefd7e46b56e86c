#include "run/builtins/reply.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/wait_status.h"
#include "run/output/messages.h"
#include "store/audit.h"
#include "view/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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

struct file_sink {
    int fd; /* Negative for /dev/null. */
    int *failure;
};

static bool file_write(void *context, const char *bytes, size_t length)
{
    const struct file_sink *file = context;
    if (file->fd < 0 || fd_write_all(file->fd, bytes, length))
        return true;
    *file->failure = errno;
    return false;
}

static void file_close(void *context)
{
    fd_close(&((struct file_sink *)context)->fd);
}

static bool open_target(const struct reply *reply, const struct plan_redirection *redirection, int *fd,
                        struct error *error)
{
    struct resolved at;
    const char *name = quote_word(reply->arena, redirection->text);
    const bool resolves = resolve_path(reply->arena, &reply->session->view, reply->cwd, redirection->text,
                                       LAST_LINK_FOLLOW, &at) == RESOLVE_OK;
    if (resolves && equals(at.path, "/dev/null"))
        return true;
    if (!resolves || at.region->place != PLACE_SCRATCH)
        return fail(error, "%s no longer leads into /tmp", name);
    if (!folder_make(at.region->host, error))
        return false;
    *fd = direct_open_file(at.host,
                           O_WRONLY | O_CREAT | (redirection->kind == REDIRECT_APPEND ? O_APPEND : O_TRUNC));
    return *fd >= 0 || fail_errno(error, "cannot write %s", name);
}

bool reply_redirect(struct reply *reply, const struct plan *plan, int *failure, struct error *error)
{
    VEC_EACH (redirection, &plan->redirections) {
        if (redirection->fd == STDIN_FILENO)
            continue;
        struct sink *sink = redirection->fd == STDOUT_FILENO ? &reply->out : &reply->err;
        if (redirection->kind == REDIRECT_COPY) {
            *sink = redirection->source_fd == STDOUT_FILENO ? reply->out : reply->err;
            continue;
        }
        struct file_sink *file = ARENA_NEW(reply->arena, struct file_sink);
        file->fd = -1;
        file->failure = failure;
        arena_defer(reply->arena, file_close, file);
        if (!open_target(reply, redirection, &file->fd, error))
            return false;
        *sink = (struct sink){file_write, file};
    }
    return true;
}
