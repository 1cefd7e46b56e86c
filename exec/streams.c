#include "exec/streams.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024 };

int stdin_pipe_open(struct stdin_pipe *stdin_pipe, int input)
{
    struct stat status;
    int ends[2];
    if (input < 0)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fstat(input, &status) != 0)
        return -1;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || S_ISCHR(status.st_mode))
        return fcntl(input, F_DUPFD_CLOEXEC, 0);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    const off_t start = lseek(input, 0, SEEK_CUR);
    *stdin_pipe = (struct stdin_pipe){input, ends[0], ends[1], start, start};
    return fcntl(stdin_pipe->writer, F_SETFL, O_NONBLOCK) == 0 ? fcntl(stdin_pipe->reader, F_DUPFD_CLOEXEC, 0)
                                                               : -1;
}

void stdin_pipe_more(struct stdin_pipe *stdin_pipe)
{
    char chunk[CHUNK_BYTES];
    const ssize_t got = TEMP_FAILURE_RETRY(pread(stdin_pipe->file, chunk, sizeof chunk, stdin_pipe->next));
    const ssize_t put = got > 0 ? write(stdin_pipe->writer, chunk, (size_t)got) : 0;
    if (put > 0)
        stdin_pipe->next += put;
    else if (put == 0 || errno != EAGAIN)
        fd_close(&stdin_pipe->writer);
}

void stdin_pipe_close(struct stdin_pipe *stdin_pipe)
{
    int unread;
    if (stdin_pipe->reader >= 0 && ioctl(stdin_pipe->reader, FIONREAD, &unread) == 0 &&
        stdin_pipe->next - unread > stdin_pipe->start)
        lseek(stdin_pipe->file, stdin_pipe->next - unread, SEEK_SET);
    fd_close(&stdin_pipe->reader);
    fd_close(&stdin_pipe->writer);
}

/* Closing the pipe gives the command SIGPIPE, as if it wrote to the lost reader itself. */
static void copy_chunk(struct output_copier *copier, int *fd, const struct sink *sink)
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

static void copy_all(void *context)
{
    struct output_copier *copier = context;
    for (;;) {
        struct pollfd watched[] = {{.fd = copier->thread_end, .events = POLLIN},
                                   {.fd = *copier->out, .events = POLLIN},
                                   {.fd = *copier->err, .events = POLLIN}};
        /* A request to drain comes after the last write, so empty pipes then mean the end. */
        if (TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), -1)) < 0 ||
            !(watched[1].revents || watched[2].revents))
            return;
        if (watched[1].revents)
            copy_chunk(copier, copier->out, &copier->execution->out);
        if (watched[2].revents)
            copy_chunk(copier, copier->err, &copier->execution->err);
    }
}

static void *run_thread(void *context)
{
    struct output_copier *copier = context;
    if (!memory_guard(copy_all, copier)) {
        fd_close(copier->out);
        fd_close(copier->err);
    }
    shutdown(copier->thread_end, SHUT_WR);
    return NULL;
}

bool output_copier_has_work(const struct output_copier *copier)
{
    struct pollfd pipes[] = {{.fd = *copier->out, .events = POLLIN}, {.fd = *copier->err, .events = POLLIN}};
    if (poll(pipes, COUNT_OF(pipes), 0) < 0 || (pipes[0].revents | pipes[1].revents) & POLLIN)
        return true;
    if (pipes[0].revents)
        fd_close(copier->out);
    if (pipes[1].revents)
        fd_close(copier->err);
    return false;
}

bool output_copier_start(struct output_copier *copier)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    copier->events = ends[0];
    copier->thread_end = ends[1];
    copier->bytes_left = copier->execution->config->limits.output;
    const int failure = pthread_create(&copier->thread, NULL, run_thread, copier);
    if (!failure)
        return true;
    fd_close(&copier->events);
    fd_close(&copier->thread_end);
    errno = failure;
    return false;
}

void output_copier_drain(const struct output_copier *copier)
{
    shutdown(copier->events, SHUT_WR);
}

void output_copier_finish(struct output_copier *copier, bool at_once)
{
    if (at_once)
        pthread_cancel(copier->thread);
    pthread_join(copier->thread, NULL);
    fd_close(&copier->events);
    fd_close(&copier->thread_end);
}
