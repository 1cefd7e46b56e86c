#include "exec/proxy/dial.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ADDRESSES = 32, HEAD_START_MS = 250, BLOCK_BYTES = 4096 };

static bool poll_until(struct pollfd *watched, size_t count, uint64_t deadline)
{
    const uint64_t now = clock_monotonic_ms();
    if (now < deadline && TEMP_FAILURE_RETRY(poll(watched, count, (int)(deadline - now))) > 0)
        return true;
    errno = ETIMEDOUT;
    return false;
}

/* Zero for any failure, and for the stream's end, which is ECONNRESET. */
static size_t receive(int fd, void *bytes, size_t length, int flags, uint64_t deadline)
{
    if (!poll_until(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, deadline))
        return 0;
    const ssize_t got = recv(fd, bytes, length, flags);
    if (got == 0)
        errno = ECONNRESET;
    return got > 0 ? (size_t)got : 0;
}

bool dial_read(int fd, void *bytes, size_t length, int wait_ms)
{
    const uint64_t deadline = clock_monotonic_ms() + (uint64_t)wait_ms;
    for (size_t have = 0, got; have < length; have += got) {
        got = receive(fd, (char *)bytes + have, length - have, 0, deadline);
        if (!got)
            return false;
    }
    return true;
}

bool dial_read_head(int fd, struct text *head, int wait_ms)
{
    const uint64_t deadline = clock_monotonic_ms() + (uint64_t)wait_ms;
    for (size_t end = 0; !end;) {
        char block[BLOCK_BYTES];
        const size_t before = head->length, got = receive(fd, block, sizeof block, MSG_PEEK, deadline);
        if (!got)
            return false;
        text_add_bytes(head, block, got);
        const size_t from = before > 2 ? before - 2 : 0;
        end = proxy_head_length(head->bytes + from, head->length - from);
        if (end)
            head->length = from + end;
        errno = EMSGSIZE;
        if (head->length > PROXY_HEAD_MAX || !dial_read(fd, block, head->length - before, wait_ms))
            return false;
    }
    return true;
}

void dial_linger(int fd, int wait_ms)
{
    const uint64_t deadline = clock_monotonic_ms() + (uint64_t)wait_ms;
    char block[BLOCK_BYTES];
    shutdown(fd, SHUT_WR);
    while (receive(fd, block, sizeof block, 0, deadline))
        continue;
}

struct name_lookup {
    const struct proxy_settings *settings;
    const char *name, *port;
    pthread_t thread;
    bool joined;
    int status;
    struct addrinfo *found;
};

static void *look_up(void *context)
{
    struct name_lookup *lookup = context;
    lookup->status = lookup->settings->resolve(
        lookup->name, lookup->port,
        &(struct addrinfo){.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, &lookup->found);
    return NULL;
}

static void release_lookup(void *context)
{
    struct name_lookup *lookup = context;
    if (!lookup->joined)
        pthread_join(lookup->thread, NULL);
    if (lookup->status == 0)
        freeaddrinfo(lookup->found);
}

const struct addrinfo *dial_lookup(struct arena *arena, const struct proxy_settings *settings,
                                   const struct endpoint *host, int wait_ms, struct error *error)
{
    struct name_lookup *lookup = ARENA_NEW(arena, struct name_lookup);
    *lookup = (struct name_lookup){settings, arena_string(arena, host->name),
                                   .port = arena_printf(arena, "%u", host->port)};
    errno = pthread_create(&lookup->thread, NULL, look_up, lookup);
    if (errno == 0) {
        arena_defer(arena, release_lookup, lookup);
        const uint64_t deadline = clock_monotonic_ms() + (uint64_t)wait_ms;
        errno = pthread_clockjoin_np(
            lookup->thread, NULL, CLOCK_MONOTONIC,
            &(struct timespec){(time_t)(deadline / 1000), (long)(deadline % 1000) * 1000000});
        lookup->joined = errno == 0;
    }
    if (lookup->joined && lookup->status == 0)
        return lookup->found;
    error_set(error, false, "cannot look up %s: %s", host->name,
              lookup->joined ? gai_strerror(lookup->status) : strerror(errno));
    return NULL;
}

struct race {
    struct pollfd attempts[MAX_ADDRESSES];
    size_t count, pending;
    int cause;
};

static bool add_attempt(struct race *race, const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || (connect(fd, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS)) {
        race->cause = errno;
        fd_close(&fd);
        return false;
    }
    race->attempts[race->count++] = (struct pollfd){.fd = fd, .events = POLLOUT};
    race->pending++;
    return true;
}

/* Takes a connected socket out of the race, or gives -1 once an attempt has failed or time is up. */
static int await_attempt(struct race *race, uint64_t deadline)
{
    if (!poll_until(race->attempts, race->count, deadline)) {
        race->cause = ETIMEDOUT;
        return -1;
    }
    struct pollfd *attempt = race->attempts;
    while (!attempt->revents)
        attempt++;
    int fd = attempt->fd;
    attempt->fd = -1;
    race->pending--;
    if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &race->cause, &(socklen_t){sizeof race->cause}) != 0 ||
        race->cause || fcntl(fd, F_SETFL, 0) != 0)
        fd_close(&fd);
    return fd;
}

/* Each address gets a head start on the next, so that one with a dead route costs little. */
int dial_connect(const struct addrinfo *addresses, int wait_ms)
{
    const uint64_t deadline = clock_monotonic_ms() + (uint64_t)wait_ms;
    struct race race = {.cause = ETIMEDOUT};
    int fd = -1;
    for (; fd < 0 && addresses && race.count < MAX_ADDRESSES; addresses = addresses->ai_next)
        if (add_attempt(&race, addresses))
            fd = await_attempt(&race, clock_monotonic_ms() + HEAD_START_MS);
    while (fd < 0 && race.pending && clock_monotonic_ms() < deadline)
        fd = await_attempt(&race, deadline);
    for (size_t i = 0; i < race.count; i++)
        fd_close(&race.attempts[i].fd);
    if (fd >= 0)
        (void)setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    errno = race.cause;
    return fd;
}
