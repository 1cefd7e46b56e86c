/* A process rather than a thread, so that no lookup can delay a command's end, and its connections use up
 * none of the supervisor's descriptors. Within it, each connection has a thread. */
#include "exec/proxy/proxy.h"

#include "base/memory.h"
#include "base/thread.h"
#include "base/wait_status.h"
#include "exec/proxy/client.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

enum { LISTENER_FD = STDERR_FILENO + 1, STACK_BYTES = 512 << 10, RETRY_MS = 50 };

struct server {
    const struct proxy_settings *settings;
    struct proxy_stats *stats;
    _Atomic int connections;
};

struct connection {
    struct server *server;
    int client;
};

static void serve_connection(void *context)
{
    const struct connection *connection = context;
    client_serve(connection->client, connection->server->settings, connection->server->stats);
}

static void *run_connection(void *context)
{
    struct connection *connection = context;
    if (!memory_guard(serve_connection, connection))
        client_answer(connection->client, HTTP_UNAVAILABLE, "the proxy is out of memory");
    connection->server->connections--;
    close(connection->client);
    free(connection);
    return NULL;
}

static bool start_connection(struct server *server, int client)
{
    struct connection *connection = memory_resize(NULL, sizeof *connection);
    *connection = (struct connection){server, client};
    const bool started = thread_start_detached(run_connection, connection, STACK_BYTES);
    if (!started)
        free(connection);
    return started;
}

static void accept_clients(void *context)
{
    struct server *server = context;
    for (;;) {
        poll(&(struct pollfd){.fd = LISTENER_FD, .events = POLLIN}, 1, -1);
        const int client = accept4(LISTENER_FD, NULL, NULL, SOCK_CLOEXEC);
        if (client < 0) {
            poll(NULL, 0, RETRY_MS);
        } else if (++server->connections > server->settings->max_connections ||
                   !start_connection(server, client)) {
            server->connections--;
            client_answer(client, HTTP_UNAVAILABLE, "too many connections at once: open fewer");
            close(client);
        }
    }
}

/* It must hold none of its parent's locks or pipes. */
static bool detach(int listener, pid_t parent)
{
    struct rlimit files;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent || dup2(listener, LISTENER_FD) < 0 ||
        getrlimit(RLIMIT_NOFILE, &files) != 0)
        return false;
    closefrom(LISTENER_FD + 1);
    signal(SIGPIPE, SIG_IGN);
    files.rlim_cur = files.rlim_max;
    (void)setrlimit(RLIMIT_NOFILE, &files);
    return true;
}

bool proxy_start(struct proxy *proxy, int listener, const struct proxy_settings *settings,
                 struct error *error)
{
    struct proxy_stats *stats =
        mmap(NULL, sizeof *stats, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (stats == MAP_FAILED)
        return fail_errno(error, "cannot start the proxy");
    const pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        struct server server = {.settings = settings, .stats = stats};
        _exit(detach(listener, parent) && memory_guard(accept_clients, &server) ? EXIT_SUCCESS
                                                                                : EXIT_FAILURE);
    }
    if (pid < 0) {
        munmap(stats, sizeof *stats);
        return fail_errno(error, "cannot start the proxy");
    }
    *proxy = (struct proxy){pid, stats};
    return true;
}

void proxy_admit(const struct proxy *proxy, pid_t root)
{
    if (proxy->pid)
        proxy->stats->root = root;
}

struct proxy_report proxy_stop(struct arena *arena, struct proxy *proxy)
{
    if (!proxy->pid)
        return (struct proxy_report){0};
    kill(proxy->pid, SIGKILL);
    status_await(proxy->pid);
    const struct proxy_report report = proxy_stats_report(arena, proxy->stats);
    munmap(proxy->stats, sizeof *proxy->stats);
    *proxy = (struct proxy){0};
    return report;
}
