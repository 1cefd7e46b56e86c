#include "exec/netns/client.h"

#include "base/fdpass.h"
#include "base/file.h"
#include "base/path.h"
#include "base/wait_status.h"
#include "exec/netns/daemon.h"
#include "exec/sandbox/bwrap.h"
#include "store/state.h"
#include "view/programs.h"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/un.h>

enum { TIMEOUT_SECONDS = 10, JOIN_ATTEMPTS = 3 };

/* Goes by way of the open folder, since a socket's address holds only a short path. */
static struct sockaddr_un address_in(int folder)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" NETNS_SOCKET, folder);
    return address;
}

static int open_folder(const char *state)
{
    return open(state, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static int try_connect(const char *state)
{
    FD_SCOPED folder = open_folder(state);
    const struct sockaddr_un address = address_in(folder);
    const struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    int fd = folder < 0 ? -1 : socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd >= 0 && (setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) != 0 ||
                    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) != 0 ||
                    connect(fd, (const struct sockaddr *)&address, sizeof address) != 0))
        fd_close(&fd);
    return fd;
}

/* It listens before the daemon starts, so callers can queue at once. */
static int open_listener(int folder)
{
    const struct sockaddr_un address = address_in(folder);
    unlinkat(folder, NETNS_SOCKET, 0);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 &&
        (bind(fd, (const struct sockaddr *)&address, sizeof address) != 0 || listen(fd, SOMAXCONN) != 0))
        fd_close(&fd);
    return fd;
}

/* A new program with no environment, so it has nothing of this call's. */
static bool start_daemon(const struct view *view, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *bwrap = view_find_program(&arena, view, "bwrap");
    if (!bwrap)
        return fail(error, "there is no bwrap");
    struct bwrap call = {.arena = &arena};
    FD_SCOPED folder = open_folder(view->state);
    bool handed = folder >= 0;
    while (handed && call.descriptors.count < NETNS_FD_LISTENER)
        handed = bwrap_hand(&call, open("/dev/null", O_RDWR | O_CLOEXEC));
    if (!handed || !bwrap_hand(&call, open_listener(folder)) ||
        !bwrap_hand(&call, openat(folder, NETNS_SOCKET, O_PATH | O_CLOEXEC)))
        return fail_errno(error, "cannot make a socket in %s", view->state);
    BWRAP_ADD(&call, NETNS_ARGUMENT);
    strings_add(&arena, &call.command, bwrap);
    strings_add(&arena, &call.command, NETNS_IDLE_MS);
    strings_add(&arena, &call.command, view->state);
    pid_t pid;
    if (!bwrap_spawn(&call, "/proc/self/exe", &pid, error))
        return false;
    status_await(pid);
    return true;
}

/* It makes one of several first calls start the daemon, and the others find it. */
static int lock_start(const char *state, struct error *error)
{
    ARENA_SCOPED(arena);
    return state_open_locked(path_join(&arena, state, "loopback.lock"), 0, error);
}

static int connect_daemon(const struct view *view, struct error *error)
{
    int fd = try_connect(view->state);
    if (fd >= 0)
        return fd;
    FD_SCOPED lock = lock_start(view->state, error);
    if (lock < 0 || (fd = try_connect(view->state)) >= 0 || !start_daemon(view, error))
        return fd;
    fd = try_connect(view->state);
    if (fd < 0)
        error_set(error, true, "the daemon did not start");
    return fd;
}

/* False if no answer comes, with errno EAGAIN if the daemon is still there. */
static bool ask(int daemon_fd, const struct netns_request *request, int *fd, struct error *said)
{
    errno = ECONNRESET;
    if (!fdpass_send(daemon_fd, request, sizeof *request, -1) ||
        TEMP_FAILURE_RETRY(fdpass_receive(daemon_fd, said->text, sizeof said->text, fd)) <= 0)
        return fail_errno(said, "the daemon does not answer");
    said->text[sizeof said->text - 1] = '\0';
    return true;
}

static bool add_ports(struct netns_request *request, const struct strings *numbers, enum forward_way way)
{
    VEC_EACH (number, numbers) {
        if (request->count == NETNS_MAX_PORTS)
            return false;
        request->ports[request->count++] =
            (struct forward_port){(uint16_t)strtoul(*number, NULL, 10), (uint16_t)way};
    }
    return true;
}

/* A daemon may leave, or be killed, just as it is reached. */
static void join(const struct view *view, const struct netns_request *request, struct loopback *loopback,
                 struct error *said)
{
    for (int attempt = 0; attempt < JOIN_ATTEMPTS; attempt++) {
        fd_close(&loopback->daemon_fd);
        loopback->daemon_fd = connect_daemon(view, said);
        if (loopback->daemon_fd < 0 || ask(loopback->daemon_fd, request, &loopback->namespaces, said) ||
            errno == EAGAIN)
            return;
    }
}

struct loopback loopback_join(struct arena *arena, const struct config *config, const struct view *view)
{
    struct netns_request request = {.kind = NETNS_JOIN};
    const bool fits = add_ports(&request, &config->network.host_ports, FORWARD_HOST_PORT) &&
                      add_ports(&request, &config->network.publish_ports, FORWARD_PUBLISH_PORT);
    struct loopback loopback = LOOPBACK_NONE;
    struct error said = {""};
    join(view, &request, &loopback, &said);
    FD_SCOPED user = openat(loopback.namespaces, "user", O_RDONLY | O_CLOEXEC);
    if (loopback.namespaces >= 0 && user < 0)
        error_set(&said, true, "the daemon's namespaces are out of reach");
    if (user < 0) {
        loopback_leave(&loopback);
        loopback.trouble = arena_string(arena, said.text);
        if (request.count > 0)
            loopback.warning =
                arena_printf(arena, "no port is forwarded (%s); see `safesh doctor`", said.text);
    } else if (!fits) {
        loopback.warning =
            arena_printf(arena, "only the first %d of network.host_ports and publish_ports are forwarded",
                         NETNS_MAX_PORTS);
    } else if (*said.text) {
        loopback.warning = arena_string(arena, said.text);
    }
    return loopback;
}

static int socket_inside(const struct loopback *loopback, int family, struct error *error)
{
    const struct netns_request request = {.kind =
                                              family == AF_INET ? NETNS_SOCKET_INSIDE : NETNS_SOCKET6_INSIDE};
    int fd = -1;
    if (loopback->namespaces < 0)
        error_set(error, false, "the workspace has no shared loopback (%s); see `safesh doctor`",
                  loopback->trouble);
    else
        ask(loopback->daemon_fd, &request, &fd, error);
    return fd;
}

/* Closes `fd` on failure. */
static int listen_at(int fd, const void *address, socklen_t length, struct error *error)
{
    if (fd >= 0 && (fcntl(fd, F_SETFL, O_NONBLOCK) != 0 || bind(fd, address, length) != 0 ||
                    listen(fd, SOMAXCONN) != 0)) {
        error_set(error, true, "cannot listen on the private loopback");
        fd_close(&fd);
    }
    return fd;
}

/* The kernel names only a parent that lies within the caller's own namespace. */
bool loopback_shares_pids(const struct loopback *loopback)
{
    FD_SCOPED pids = openat(loopback->namespaces, "pid", O_RDONLY | O_CLOEXEC);
    FD_SCOPED parent = pids < 0 ? -1 : ioctl(pids, NS_GET_PARENT);
    return parent >= 0;
}

int loopback_listen(const struct loopback *loopback, uint16_t *port, struct error *error)
{
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = listen_at(socket_inside(loopback, AF_INET, error), &address, sizeof address, error);
    if (fd >= 0 && getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0) {
        error_set(error, true, "cannot listen on the private loopback");
        fd_close(&fd);
    }
    *port = ntohs(address.sin_port);
    return fd;
}

/* An IPv6 socket on the wildcard address takes IPv4 too, as every new network namespace has it. */
int loopback_occupy(const struct loopback *loopback, uint16_t port, struct error *error)
{
    const struct sockaddr_in6 six = {AF_INET6, htons(port), .sin6_addr = IN6ADDR_ANY_INIT};
    const struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons(port)};
    const int dual = socket_inside(loopback, AF_INET6, error);
    const int fd = dual >= 0 ? dual : socket_inside(loopback, AF_INET, error);
    (void)setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    return dual >= 0 ? listen_at(fd, &six, sizeof six, error) : listen_at(fd, &four, sizeof four, error);
}

static bool connects(const struct loopback *loopback, int family, const void *address, socklen_t length)
{
    struct error unheard;
    FD_SCOPED fd = socket_inside(loopback, family, &unheard);
    return setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 1}, sizeof(struct timeval)) ==
               0 &&
           connect(fd, address, length) == 0;
}

bool loopback_answers(const struct loopback *loopback, uint16_t port)
{
    const struct sockaddr_in four = {AF_INET, htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const struct sockaddr_in6 six = {AF_INET6, htons(port), .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    return connects(loopback, AF_INET, &four, sizeof four) || connects(loopback, AF_INET6, &six, sizeof six);
}

bool loopback_is_lost(const struct loopback *loopback)
{
    return poll(&(struct pollfd){.fd = loopback->daemon_fd}, 1, 0) > 0;
}

void loopback_end_orphans(const struct loopback *loopback)
{
    FD_SCOPED none = -1;
    struct error unheard; /* If the daemon is gone, so are they. */
    if (loopback->namespaces >= 0)
        ask(loopback->daemon_fd, &(struct netns_request){.kind = NETNS_END_ORPHANS}, &none, &unheard);
}

int loopback_lock_out(const char *state)
{
    struct error unheard;
    int lock = lock_start(state, &unheard);
    FD_SCOPED daemon_fd = try_connect(state);
    FD_SCOPED none = -1;
    if (daemon_fd >= 0 &&
        (ask(daemon_fd, &(struct netns_request){.kind = NETNS_LEAVE}, &none, &unheard) || errno == EAGAIN))
        fd_close(&lock);
    return lock;
}

/* The shutdown reaches the daemon even if a child of this process still has the descriptor. */
void loopback_leave(struct loopback *loopback)
{
    if (loopback->daemon_fd >= 0)
        shutdown(loopback->daemon_fd, SHUT_RDWR);
    fd_close(&loopback->daemon_fd);
    fd_close(&loopback->namespaces);
}
