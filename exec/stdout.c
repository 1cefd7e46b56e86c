#include "exec/stdout.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024 };

/* Closing the pipe gives the command SIGPIPE, as if it wrote to the lost reader itself. */
static void carry(struct output_copier *copier, int *fd, const struct sink *sink)
{
    char chunk[CHUNK_BYTES];
    const ssize_t got = TEMP_FAILURE_RETRY(read(*fd, chunk, sizeof chunk));
    if (got <= 0) {
        fd_close(fd);
        return;
    }
    const size_t length = (size_t)got < copier->bytes_left ? (size_t)got : copier->bytes_left;
    copier->bytes_left -= length;
    if (length < (size_t)got)
        (void)send(copier->thread_end, "", 1, MSG_NOSIGNAL);
    if ((length > 0 && !sink->write(sink->context, chunk, length)) || length < (size_t)got)
        fd_close(fd);
}

static void carry_all(void *context)
{
    struct output_copier *copier = context;
    for (;;) {
        struct pollfd watched[] = {{.fd = copier->thread_end, .events = POLLIN},
                                   {.fd = *copier->out, .events = POLLIN},
                                   {.fd = *copier->err, .events = POLLIN}};
        /* The order to drain is looked at first, so the pipes then hold all that there will be. */
        if (TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), -1)) < 0 ||
            !(watched[1].revents || watched[2].revents))
            return;
        if (watched[1].revents)
            carry(copier, copier->out, &copier->execution->out);
        if (watched[2].revents)
            carry(copier, copier->err, &copier->execution->err);
    }
}

static void *run_thread(void *context)
{
    struct output_copier *copier = context;
    if (!memory_guard(carry_all, copier)) {
        fd_close(copier->out);
        fd_close(copier->err);
    }
    shutdown(copier->thread_end, SHUT_WR);
    return NULL;
}

bool output_copier_start(struct output_copier *copier)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    copier->news = ends[0];
    copier->thread_end = ends[1];
    copier->bytes_left = copier->execution->config->limits.output;
    const int failure = pthread_create(&copier->thread, NULL, run_thread, copier);
    if (!failure)
        return true;
    fd_close(&copier->news);
    fd_close(&copier->thread_end);
    errno = failure;
    return false;
}

void output_copier_drain(const struct output_copier *copier)
{
    shutdown(copier->news, SHUT_WR);
}

void output_copier_finish(struct output_copier *copier, bool at_once)
{
    if (at_once)
        pthread_cancel(copier->thread);
    pthread_join(copier->thread, NULL);
    fd_close(&copier->news);
    fd_close(&copier->thread_end);
}
