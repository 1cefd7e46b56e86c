#include "exec/stdout.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024 };

/* Closing the pipe gives the command SIGPIPE, as if it wrote to the lost reader itself. */
static void carry(struct relay *relay, int *fd, const struct sink *sink)
{
    char chunk[CHUNK_BYTES];
    const ssize_t got = TEMP_FAILURE_RETRY(read(*fd, chunk, sizeof chunk));
    if (got <= 0) {
        fd_close(fd);
        return;
    }
    const size_t length = (size_t)got < relay->bytes_left ? (size_t)got : relay->bytes_left;
    relay->bytes_left -= length;
    if (length < (size_t)got)
        (void)send(relay->thread_end, "", 1, MSG_NOSIGNAL);
    if ((length > 0 && !sink->write(sink->context, chunk, length)) || length < (size_t)got)
        fd_close(fd);
}

static void carry_all(void *context)
{
    struct relay *relay = context;
    for (;;) {
        struct pollfd watched[] = {{.fd = relay->thread_end, .events = POLLIN},
                                   {.fd = *relay->out, .events = POLLIN},
                                   {.fd = *relay->err, .events = POLLIN}};
        /* The order to drain is looked at first, so the pipes then hold all that there will be. */
        if (TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), -1)) < 0 ||
            !(watched[1].revents || watched[2].revents))
            return;
        if (watched[1].revents)
            carry(relay, relay->out, &relay->execution->out);
        if (watched[2].revents)
            carry(relay, relay->err, &relay->execution->err);
    }
}

static void *run_thread(void *context)
{
    struct relay *relay = context;
    if (!memory_guard(carry_all, relay)) {
        fd_close(relay->out);
        fd_close(relay->err);
    }
    shutdown(relay->thread_end, SHUT_WR);
    return NULL;
}

bool relay_start(struct relay *relay)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    relay->news = ends[0];
    relay->thread_end = ends[1];
    relay->bytes_left = relay->execution->config->limits.output;
    const int failure = pthread_create(&relay->thread, NULL, run_thread, relay);
    if (!failure)
        return true;
    fd_close(&relay->news);
    fd_close(&relay->thread_end);
    errno = failure;
    return false;
}

void relay_drain(const struct relay *relay)
{
    shutdown(relay->news, SHUT_WR);
}

void relay_finish(struct relay *relay, bool at_once)
{
    if (at_once)
        pthread_cancel(relay->thread);
    pthread_join(relay->thread, NULL);
    fd_close(&relay->news);
    fd_close(&relay->thread_end);
}
