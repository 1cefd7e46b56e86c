/* exec/netns/client.h: one command's share in the private network of its workspace. */
#ifndef SAFESH_EXEC_NETNS_CLIENT_H
#define SAFESH_EXEC_NETNS_CLIENT_H

#include "exec/sandbox/start.h"

struct loopback {
    int daemon_fd; /* While this is open the holder stays, and forwards the command's ports. */
    struct shared_namespaces namespaces;
    const char *warning; /* For one `safesh:` line: a port that cannot be forwarded. Or NULL. */
    const char *trouble; /* Why there are no namespaces. Or NULL. */
};

#define LOOPBACK_NONE ((struct loopback){.daemon_fd = -1, .namespaces = {-1, -1}})

/* Starts the holder if there is none. Whatever goes wrong leaves the command isolated, with `trouble` set. */
struct loopback loopback_join(struct arena *arena, const struct config *config, const struct view *view);
/* A non-blocking TCP socket that listens on a free port of the private 127.0.0.1. Negative on failure. */
MUST_CHECK int loopback_listen(const struct loopback *loopback, uint16_t *port, struct error *error);
/* For when the command has ended. */
void loopback_leave(struct loopback *loopback);

#endif
