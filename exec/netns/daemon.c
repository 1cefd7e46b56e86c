/* The daemon leaves by simply ending, and process 1 with it. Its socket then refuses callers, and the next
 * one starts another. */
#include "exec/netns/daemon.h"

#include "base/fdpass.h"
#include "base/file.h"
#include "base/vec.h"
#include "exec/netns/create.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TROUBLED_IDLE_MS = 5000, BUSY_PORT_RETRY_MS = 1000, STATUS_NOT_STARTED = 125 };

/* A running command's connection. */
struct member {
    int fd;
    struct netns_request request; /* To join, or that the daemon leave. */
    bool awaits_answer;
};

struct server {
    struct arena *arena;
    struct netns netns;
    int changes, idle_ms;
    struct error trouble; /* Why there is no network. */
    VEC(struct member) members;
    VEC(struct forward) forwards;
    VEC(struct pollfd) watched;
};

static bool is_requested(const struct server *server, struct forward_port port)
{
    VEC_EACH (member, &server->members)
        for (unsigned i = 0; i < member->request.count; i++)
            if (member->request.ports[i].number == port.number && member->request.ports[i].way == port.way)
                return true;
    return false;
}

static void close_unrequested(struct server *server)
{
    for (size_t i = server->forwards.count; i-- > 0;) {
        struct forward *forward = &server->forwards.items[i];
        if (is_requested(server, forward->port))
            continue;
        forward_close(forward);
        *forward = server->forwards.items[--server->forwards.count];
    }
}

static bool open_port(struct server *server, struct forward_port port, struct error *error)
{
    /* Forwarded both ways, a port would connect to itself without end. */
    VEC_EACH (forward, &server->forwards)
        if (forward->port.number == port.number)
            return forward->port.way == port.way ||
                   fail(error, "port %u (%s) is not forwarded while %s has it too", port.number,
                        forward_setting(port.way), forward_setting(forward->port.way));
    struct forward forward;
    if (!forward_open(&forward, port, server->netns.network, error))
        return false;
    VEC_PUSH(server->arena, &server->forwards, forward);
    return true;
}

/* A member that does not read its answers loses them, and holds nobody up. */
static void answer(const struct member *member, const struct error *text, int fd)
{
    if (!fdpass_send(member->fd, text->text, strlen(text->text) + 1, fd))
        shutdown(member->fd, SHUT_RDWR);
}

static void serve_member(struct server *server, struct member *member)
{
    const bool asks_to_leave = member->request.kind == NETNS_LEAVE;
    if (asks_to_leave && server->members.count == 1)
        _exit(EXIT_SUCCESS);
    struct error first = server->trouble, later;
    for (unsigned i = 0; i < member->request.count && server->netns.network >= 0; i++)
        open_port(server, member->request.ports[i], *first.text ? &later : &first);
    if (member->awaits_answer)
        answer(member, &first, asks_to_leave ? -1 : server->netns.folder);
    member->awaits_answer = false;
}

static void send_socket(const struct server *server, const struct member *member, int family)
{
    struct error error = server->trouble;
    FD_SCOPED fd = server->netns.network < 0 ? -1 : netns_socket(server->netns.network, family);
    if (fd < 0 && !*error.text)
        error_set(&error, true, "cannot make a socket");
    answer(member, &error, fd);
}

/* False if the member is gone, or makes no sense. */
static bool read_request(const struct server *server, struct member *member)
{
    struct netns_request request;
    const ssize_t got = recv(member->fd, &request, sizeof request, 0);
    if (got != sizeof request || request.count > NETNS_MAX_PORTS)
        return got < 0 && errno == EAGAIN;
    if (request.kind == NETNS_SOCKET_INSIDE || request.kind == NETNS_SOCKET6_INSIDE)
        send_socket(server, member, request.kind == NETNS_SOCKET_INSIDE ? AF_INET : AF_INET6);
    else if (request.kind == NETNS_END_ORPHANS)
        netns_end_orphans(&server->netns, member->fd);
    else
        *member = (struct member){member->fd, request, .awaits_answer = true};
    return true;
}

static void accept_member(struct server *server)
{
    const int fd = accept4(NETNS_FD_LISTENER, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd >= 0)
        VEC_PUSH(server->arena, &server->members, (struct member){.fd = fd});
}

/* Those who have left are forgotten, with their ports, before anyone who came after them is answered. */
static void serve(struct server *server)
{
    accept_member(server);
    for (size_t i = server->members.count; i-- > 0;) {
        struct member *member = &server->members.items[i];
        if (read_request(server, member))
            continue;
        fd_close(&member->fd);
        netns_end_orphans(&server->netns, -1);
        *member = server->members.items[--server->members.count];
    }
    close_unrequested(server);
    VEC_EACH (member, &server->members)
        serve_member(server, member);
    VEC_EACH (forward, &server->forwards)
        forward_accept(forward);
}

static void watch(struct server *server, int fd)
{
    VEC_PUSH(server->arena, &server->watched, (struct pollfd){.fd = fd, .events = POLLIN});
}

/* False once it has been idle for long enough, or process 1 is gone. */
static bool await_work(struct server *server)
{
    server->watched.count = 0;
    watch(server, server->changes);
    watch(server, server->netns.init);
    watch(server, NETNS_FD_LISTENER);
    VEC_EACH (member, &server->members)
        watch(server, member->fd);
    VEC_EACH (forward, &server->forwards)
        for (size_t i = 0; i < FORWARD_FAMILIES; i++)
            watch(server, forward->listeners[i]);
    const bool idle = server->members.count == 0;
    const int ready = (int)TEMP_FAILURE_RETRY(
        poll(server->watched.items, server->watched.count, idle ? server->idle_ms : BUSY_PORT_RETRY_MS));
    if (server->watched.items[0].revents && read(server->changes, (char[1024]){0}, 1024) < 0)
        fd_close(&server->changes);
    return !server->watched.items[1].revents && (ready > 0 || (ready == 0 && !idle));
}

static bool can_be_found(void)
{
    struct stat status;
    return fstat(NETNS_FD_FILE, &status) == 0 && status.st_nlink > 0;
}

/* Only makes the daemon notice sooner that its socket has been removed. */
static int watch_file(struct arena *arena)
{
    const int changes = inotify_init1(IN_CLOEXEC);
    inotify_add_watch(changes, arena_printf(arena, "/proc/self/fd/%d", NETNS_FD_FILE), IN_ATTRIB);
    return changes;
}

static void allow_many_connections(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* With no network it stays a little, so that each command is told why at once, but a remedy soon counts. */
static void run_daemon(const char *bwrap, int idle_ms)
{
    ARENA_SCOPED(arena);
    struct server server = {.arena = &arena, .changes = watch_file(&arena)};
    prctl(PR_SET_NAME, "safesh-loopback");
    allow_many_connections();
    server.netns = netns_make(bwrap, &server.trouble);
    signal(SIGPIPE, SIG_IGN);
    server.idle_ms = server.netns.network < 0 ? TROUBLED_IDLE_MS : idle_ms;
    while (can_be_found() && await_work(&server))
        serve(&server);
}

/* `--namespaces -- BWRAP IDLE_MS STATE` is the daemon; the state folder is only there for `ps` to show.
 * Alone, `--namespaces` is process 1, inside bwrap. */
int netns_daemon_main(int argc, char **argv)
{
    if (argc == 2 && netns_init())
        return 0;
    int listens = 0;
    getsockopt(NETNS_FD_LISTENER, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    if (argc != 6 || !listens) {
        fputs("safesh: " NETNS_ARGUMENT " is only for safesh's own use\n", stderr);
        return STATUS_NOT_STARTED;
    }
    if (daemon(0, 1) != 0)
        return STATUS_NOT_STARTED;
    run_daemon(argv[3], (int)strtol(argv[4], NULL, 10));
    return 0;
}
