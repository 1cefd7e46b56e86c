#include "exec/proxy/splice.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_BYTES = 1 << 20 };

/* The pipe is open only while it holds bytes. Idle ones would use up the user's quota of pipe buffers. */
struct direction {
    int from, to;
    int pipe[2];
    size_t held;
    bool ended;
};

static struct pollfd awaited(const struct direction *direction)
{
    if (direction->ended)
        return (struct pollfd){.fd = -1};
    return direction->held ? (struct pollfd){.fd = direction->to, .events = POLLOUT}
                           : (struct pollfd){.fd = direction->from, .events = POLLIN};
}

static void close_pipe(struct direction *direction)
{
    fd_close(&direction->pipe[0]);
    fd_close(&direction->pipe[1]);
}

/* As read(2). */
static ssize_t take(struct direction *direction)
{
    if (pipe2(direction->pipe, O_CLOEXEC) != 0)
        return -1;
    const ssize_t got = splice(direction->from, NULL, direction->pipe[1], NULL, MAX_BYTES, 0);
    direction->held = got > 0 ? (size_t)got : 0;
    return got;
}

static bool give(struct direction *direction)
{
    const ssize_t sent = splice(direction->pipe[0], NULL, direction->to, NULL, direction->held, 0);
    direction->held -= sent > 0 ? (size_t)sent : 0;
    return sent > 0;
}

/* False if the sender is broken, and nothing can reach it either. A peer that only takes no more may have
 * answered already, so the other direction goes on. */
static bool advance(struct direction *direction)
{
    const ssize_t ready = direction->held ? (ssize_t)direction->held : take(direction);
    if (ready < 0 && errno != EAGAIN)
        return false;
    if (ready == 0)
        shutdown(direction->to, SHUT_WR);
    direction->ended = ready == 0 || (ready > 0 && !give(direction) && errno != EAGAIN);
    if (!direction->held)
        close_pipe(direction);
    return true;
}

void splice_both_ways(int one, int other)
{
    struct direction out = {one, other, .pipe = {-1, -1}}, back = {other, one, .pipe = {-1, -1}};
    bool sound = fcntl(one, F_SETFL, O_NONBLOCK) == 0 && fcntl(other, F_SETFL, O_NONBLOCK) == 0;
    while (sound && (!out.ended || !back.ended)) {
        struct pollfd watched[] = {awaited(&out), awaited(&back)};
        sound = TEMP_FAILURE_RETRY(poll(watched, 2, -1)) > 0 && (!watched[0].revents || advance(&out)) &&
                (!watched[1].revents || advance(&back));
    }
    close_pipe(&out);
    close_pipe(&back);
}

bool splice_ready(int from, int to)
{
    struct direction direction = {from, to, .pipe = {-1, -1}};
    bool sound = take(&direction) > 0;
    while (sound && direction.held)
        sound = give(&direction);
    close_pipe(&direction);
    return sound;
}
