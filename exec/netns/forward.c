#include "exec/netns/forward.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/thread.h"
#include "exec/netns/create.h"
#include "exec/proxy/splice.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { HOST_NETWORK = -1, MAX_CONNECTIONS = 4096, CONNECTION_STACK = 256 << 10 };

static const int families[FORWARD_FAMILIES] = {AF_INET, AF_INET6};

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

struct connection {
    int client, server_network;
    uint16_t port;
};

static atomic_long connections;

const char *forward_setting(enum forward_way way)
{
    return way == FORWARD_HOST_PORT ? "network.host_ports" : "network.publish_ports";
}

static union address loopback_address(int family, uint16_t port)
{
    if (family == AF_INET6)
        return (union address){
            .v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = IN6ADDR_LOOPBACK_INIT}};
    return (union address){
        .v4 = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}}};
}

static bool turn_on(int fd, int level, int option)
{
    return setsockopt(fd, level, option, &(int){1}, sizeof(int)) == 0;
}

static int listen_on(int network, int family, uint16_t port)
{
    const union address address = loopback_address(family, port);
    int fd = netns_socket(network, family);
    if (fd >= 0 && (!turn_on(fd, SOL_SOCKET, SO_REUSEADDR) || fcntl(fd, F_SETFL, O_NONBLOCK) != 0 ||
                    bind(fd, &address.any, sizeof address) != 0 || listen(fd, SOMAXCONN) != 0))
        fd_close(&fd);
    return fd;
}

static bool fail_to_listen(struct forward_port port, struct error *error)
{
    const bool published = port.way == FORWARD_PUBLISH_PORT;
    if (errno != EADDRINUSE)
        return fail_errno(error, "port %u (%s) cannot be forwarded", port.number, forward_setting(port.way));
    return fail(error, "port %u (%s) is not forwarded while %s uses it", port.number,
                forward_setting(port.way),
                published ? "another program on the host" : "a command in this workspace");
}

bool forward_open(struct forward *forward, struct forward_port port, int network, struct error *error)
{
    *forward = (struct forward){port, network, {-1, -1}};
    for (size_t i = 0; i < FORWARD_FAMILIES; i++) {
        forward->listeners[i] =
            listen_on(port.way == FORWARD_HOST_PORT ? network : HOST_NETWORK, families[i], port.number);
        /* Many machines have no IPv6. */
        if (forward->listeners[i] < 0 && (families[i] == AF_INET || errno == EADDRINUSE)) {
            fd_close(&forward->listeners[0]);
            return fail_to_listen(port, error);
        }
    }
    return true;
}

/* A server that listens on `localhost` may have either address. */
static int connect_to_server(const struct connection *connection)
{
    int fd = -1;
    for (size_t i = 0; i < FORWARD_FAMILIES && fd < 0; i++) {
        const union address address = loopback_address(families[i], connection->port);
        fd = netns_socket(connection->server_network, families[i]);
        if (fd >= 0 && connect(fd, &address.any, sizeof address) != 0)
            fd_close(&fd);
    }
    return fd;
}

static void end_connection(struct connection *connection)
{
    fd_close(&connection->client);
    free(connection);
    connections--;
}

static void *carry(void *context)
{
    struct connection *connection = context;
    FD_SCOPED server = connect_to_server(connection);
    /* Each end has made its own choice about gathering small writes. */
    if (server >= 0 && turn_on(server, IPPROTO_TCP, TCP_NODELAY) &&
        turn_on(connection->client, IPPROTO_TCP, TCP_NODELAY))
        splice_both_ways(connection->client, server);
    end_connection(connection);
    return NULL;
}

/* A stalled connection has six descriptors. Some stay free, so that no crowd keeps a command from joining. */
static bool has_room(long count)
{
    return count <= MAX_CONNECTIONS && count <= sysconf(_SC_OPEN_MAX) / 8;
}

static void start_connection(const struct forward *forward, int client)
{
    struct connection *connection = memory_resize(NULL, sizeof *connection);
    const int server_network = forward->port.way == FORWARD_HOST_PORT ? HOST_NETWORK : forward->network;
    *connection = (struct connection){client, server_network, forward->port.number};
    if (!has_room(++connections) || !thread_start_detached(carry, connection, CONNECTION_STACK))
        end_connection(connection);
}

void forward_accept(const struct forward *forward)
{
    for (size_t i = 0; i < FORWARD_FAMILIES; i++)
        for (int taken = 0, client; taken < SOMAXCONN; taken++) {
            client = accept4(forward->listeners[i], NULL, NULL, SOCK_CLOEXEC);
            if (client < 0)
                break;
            start_connection(forward, client);
        }
}

void forward_close(struct forward *forward)
{
    forward_accept(forward);
    for (size_t i = 0; i < FORWARD_FAMILIES; i++)
        fd_close(&forward->listeners[i]);
}
