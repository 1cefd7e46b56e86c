#include "run/builtins/redirect.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/quote.h"
#include "view/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct file {
    int fd; /* Negative for /dev/null. */
    int *failure;
};

static bool file_write(void *context, const char *bytes, size_t length)
{
    const struct file *file = context;
    if (file->fd < 0 || fd_write_all(file->fd, bytes, length))
        return true;
    *file->failure = errno;
    return false;
}

static void file_close(void *context)
{
    fd_close(&((struct file *)context)->fd);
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

bool redirect_reply(struct reply *reply, const struct plan *plan, int *failure, struct error *error)
{
    VEC_EACH (redirection, &plan->redirections) {
        if (redirection->fd == STDIN_FILENO)
            continue;
        struct sink *sink = redirection->fd == STDOUT_FILENO ? &reply->out : &reply->err;
        if (redirection->kind == REDIRECT_COPY) {
            *sink = redirection->source_fd == STDOUT_FILENO ? reply->out : reply->err;
            continue;
        }
        struct file *file = ARENA_NEW(reply->arena, struct file);
        file->fd = -1;
        file->failure = failure;
        arena_defer(reply->arena, file_close, file);
        if (!open_target(reply, redirection, &file->fd, error))
            return false;
        *sink = (struct sink){file_write, file};
    }
    return true;
}
