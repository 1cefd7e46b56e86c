/* exec/netns/daemon.h: the process that keeps a workspace's private network, and what commands say to it. */
#ifndef SAFESH_EXEC_NETNS_DAEMON_H
#define SAFESH_EXEC_NETNS_DAEMON_H

#include "exec/netns/forward.h"

/* safesh starts itself with this first argument; `main` then calls netns_daemon_main. */
#define NETNS_ARGUMENT "--namespaces"
int netns_daemon_main(int argc, char **argv);

/* What it inherits after the standard three: its listening socket, and that socket's file. */
enum { NETNS_FD_LISTENER = 3, NETNS_FD_FILE };

/* How long it stays after the last command: longer than an agent thinks between two. */
#define NETNS_IDLE_MS "600000"

enum { NETNS_MAX_PORTS = 256 };

/* The socket's name carries the version of these messages. */
#define NETNS_SOCKET "loopback-2.socket"

struct netns_request {
    enum {
        NETNS_JOIN = 1,      /* Asks for the namespaces' folder, and for `ports` until the connection ends. */
        NETNS_SOCKET_INSIDE, /* Asks for an IPv4 TCP socket of that network. */
        NETNS_SOCKET6_INSIDE, /* The same for IPv6. */
        NETNS_END_ORPHANS,    /* Is answered once no process is left of a killed launcher. */
        NETNS_LEAVE,          /* Ends the daemon. It is answered only if a command still needs that. */
    } kind;
    unsigned count;
    struct forward_port ports[NETNS_MAX_PORTS];
};
/* The answer is a struct error, perhaps empty, and the descriptor if there is one. */

#endif
