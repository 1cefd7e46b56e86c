/* exec/netns/create.h: the workspace's namespaces and their process 1, for a daemon that stays in the host's.
 */
#ifndef SAFESH_EXEC_NETNS_CREATE_H
#define SAFESH_EXEC_NETNS_CREATE_H

#include "base/error.h"

struct netns {
    int folder;  /* /proc/1/ns, with a user, a network, a pid, an IPC and a mount namespace. */
    int network; /* Has its loopback up. */
    int init;    /* A socket to process 1, which ends when it is closed, and every command with it. */
};

/* Has `bwrap` make them, and moves this process, which must have one thread, into the user namespace that
 * owns the others. On failure all three fds are negative. */
struct netns netns_make(const char *bwrap, struct error *error);
/* What runs in that bwrap, as process 1. False anywhere else. */
MUST_CHECK bool netns_init(void);
/* Has process 1 kill the processes that no launcher watches, and then send a byte to `waiter` unless that is
 * -1. */
void netns_end_orphans(const struct netns *netns, int waiter);

/* A TCP socket of `network`, or of the host if that is negative. -1, with errno set, on failure. */
int netns_socket(int network, int family);

#endif
