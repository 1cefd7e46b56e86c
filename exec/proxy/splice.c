#include "exec/proxy/splice.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

struct direction {
    int from, to;
    bool ended;
    size_t sent, held;
    char bytes[32 << 10];
};

static struct pollfd awaited(const struct direction *direction)
{
    if (direction->ended)
        return (struct pollfd){.fd = -1};
    return direction->sent < direction->held ? (struct pollfd){.fd = direction->to, .events = POLLOUT}
                                             : (struct pollfd){.fd = direction->from, .events = POLLIN};
}

static bool is_passing(ssize_t result)
{
    return result < 0 && (errno == EAGAIN || errno == EINTR);
}

/* False if the sender is broken, and nothing can reach it either. */
static bool take(struct direction *direction)
{
    const ssize_t got = recv(direction->from, direction->bytes, sizeof direction->bytes, MSG_DONTWAIT);
    if (got < 0)
        return is_passing(got);
    direction->sent = 0;
    direction->held = (size_t)got;
    direction->ended = got == 0;
    if (direction->ended)
        shutdown(direction->to, SHUT_WR);
    return true;
}

/* A peer that takes no more may have answered already, so the other direction goes on. */
static void give(struct direction *direction)
{
    const ssize_t sent = send(direction->to, direction->bytes + direction->sent,
                              direction->held - direction->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0)
        direction->sent += (size_t)sent;
    else
        direction->ended = !is_passing(sent);
}

static bool advance(struct direction *direction)
{
    if (direction->sent == direction->held && !take(direction))
        return false;
    if (direction->sent < direction->held)
        give(direction);
    return true;
}

void splice_both_ways(int one, int other, int stop)
{
    struct direction out = {.from = one, .to = other}, back = {.from = other, .to = one};
    while (!out.ended || !back.ended) {
        struct pollfd watched[] = {awaited(&out), awaited(&back), {.fd = stop, .events = POLLIN}};
        if (TEMP_FAILURE_RETRY(poll(watched, 3, -1)) < 0 || watched[2].revents ||
            (watched[0].revents && !advance(&out)) || (watched[1].revents && !advance(&back)))
            return;
    }
}
