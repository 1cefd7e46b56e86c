/* exec/netns/daemon.h: the process that keeps a workspace's private network, and what commands say to it. */
#ifndef SAFESH_EXEC_NETNS_DAEMON_H
#define SAFESH_EXEC_NETNS_DAEMON_H

#include "exec/netns/forward.h"

/* safesh starts itself with this first argument; `main` then calls holder_main. */
#define HOLDER_ARGUMENT "--holder"
int holder_main(int argc, char **argv);

/* What it inherits after the standard three: its listening socket, and that socket's file. */
enum { HOLDER_FD_DOOR = 3, HOLDER_FD_FILE };

/* How long it stays after the last command: longer than an agent thinks between two. */
#define HOLDER_IDLE_MS "600000"

enum { HOLDER_MAX_PORTS = 256 };

/* The socket's name carries the version of these messages. */
#define HOLDER_SOCKET "loopback-1.socket"

struct holder_request {
    enum {
        HOLDER_JOIN = 1,      /* Asks for the network namespace, and for `ports` until the connection ends. */
        HOLDER_SOCKET_INSIDE, /* Asks for an IPv4 TCP socket of that namespace. */
    } kind;
    unsigned count;
    struct forward_port ports[HOLDER_MAX_PORTS];
};
/* The answer is a struct error, perhaps empty, and the descriptor if there is one. */

#endif
