#include "mcp/server.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/wait_status.h"
#include "mcp/protocol.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

enum {
    CHUNK_BYTES = 64 * 1024,
    BACKLOG_MAX_BYTES = 4 * 1024 * 1024, /* A client that reads no replies is not read either. */
    TICK_MS = 250,
    LINGER_MS = 2000, /* For the calls that are open when input ends. */
};

struct server {
    struct protocol *protocol;
    int signals;
    uint64_t input_ended_ms; /* 0 until then. */
    bool abandoned;          /* Nothing more is read or written. */
};

static void abandon(struct server *server)
{
    server->abandoned = true;
    calls_cancel_all(&server->protocol->calls);
}

static bool should_retry(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static void on_input(struct server *server)
{
    static char chunk[CHUNK_BYTES];
    const ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
    if (got > 0) {
        protocol_feed(server->protocol, chunk, (size_t)got);
    } else if (got == 0 || !should_retry()) {
        protocol_feed(server->protocol, "\n", 1);
        server->input_ended_ms = clock_monotonic_ms();
    }
}

/* No more than a writable pipe is sure to take, so that a slow reader never holds up a cancellation. */
static void on_output(struct server *server, short events)
{
    struct outbox *outbox = &server->protocol->outbox;
    if (events != POLLOUT) {
        abandon(server);
        return;
    }
    const ssize_t wrote =
        write(STDOUT_FILENO, outbox->lines.bytes + outbox->sent, MIN(outbox_waiting(outbox), PIPE_BUF));
    if (wrote >= 0)
        outbox_advance(outbox, (size_t)wrote);
    else if (!should_retry())
        abandon(server);
}

static void on_signal(struct server *server)
{
    struct signalfd_siginfo signal;
    if (read(server->signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD)
        abandon(server);
    int how;
    for (pid_t pid; (pid = waitpid(-1, &how, WNOHANG)) > 0;)
        calls_reaped(&server->protocol->calls, pid, status_of_wait(how));
}

static bool await_events(struct server *server, bool busy, struct error *error)
{
    const size_t backlog = outbox_waiting(&server->protocol->outbox);
    const bool listening = !server->abandoned && !server->input_ended_ms && backlog < BACKLOG_MAX_BYTES;
    struct pollfd events[] = {
        {.fd = listening ? STDIN_FILENO : -1, .events = POLLIN},
        {.fd = server->abandoned ? -1 : STDOUT_FILENO, .events = backlog ? POLLOUT : 0},
        {.fd = server->signals, .events = POLLIN},
    };
    if (TEMP_FAILURE_RETRY(poll(events, COUNT_OF(events), busy ? TICK_MS : -1)) < 0)
        return fail_errno(error, "cannot wait for the client");
    if (events[0].revents)
        on_input(server);
    if (events[1].revents)
        on_output(server, events[1].revents);
    if (events[2].revents)
        on_signal(server);
    return true;
}

static bool serve(struct server *server, struct error *error)
{
    for (;;) {
        if (server->input_ended_ms && clock_monotonic_ms() - server->input_ended_ms >= LINGER_MS)
            calls_cancel_all(&server->protocol->calls);
        const bool busy = calls_advance(&server->protocol->calls);
        const bool drained = server->input_ended_ms && !outbox_waiting(&server->protocol->outbox);
        if (!busy && (server->abandoned || drained))
            return true;
        if (!await_events(server, busy, error))
            return false;
    }
}

static int open_signals(void)
{
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        sigaddset(&signals, watched[i]);
    signal(SIGPIPE, SIG_IGN);
    /* An inherited SIG_IGN would have the kernel reap the workers unseen. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

bool server_run(struct arena *arena, const struct session_options *options, const char *version,
                const char *refusal, struct error *error)
{
    FD_SCOPED signals = open_signals();
    /* Jobs and sandboxes leave orphans, and a container's first process may never reap them. */
    if (signals < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return fail_errno(error, "cannot watch over the calls' processes");
    struct session_options *own = ARENA_NEW(arena, struct session_options);
    *own = *options;
    own->server = arena_printf(arena, "%d-%d-%" PRIx64, getppid(), getpid(), clock_epoch_ns());
    struct protocol *protocol = protocol_open(arena, own, version);
    protocol->refusal = refusal;
    return serve(&(struct server){protocol, .signals = signals}, error);
}
