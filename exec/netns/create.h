/* exec/netns/create.h: makes a private network, and sockets in it, for a process that stays on the host's.
 */
#ifndef SAFESH_EXEC_NETNS_CREATE_H
#define SAFESH_EXEC_NETNS_CREATE_H

#include "base/error.h"

/* Has `bwrap` make a network namespace with its loopback up, and moves this process, which must have one
 * thread, into the user namespace that owns it. Negative on failure. */
MUST_CHECK int netns_make(const char *bwrap, struct error *error);
/* What runs in that bwrap: sends its network namespace to standard output. */
MUST_CHECK bool netns_send(void);
/* The user namespace that owns `network`, or -1. */
int netns_owner(int network);

/* A TCP socket of `network`, or of the host if that is negative. -1, with errno set, on failure. */
int netns_socket(int network, int family);

#endif
