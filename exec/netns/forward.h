/* exec/netns/forward.h: one TCP port, carried between the host's loopback and the private one. */
#ifndef SAFESH_EXEC_NETNS_FORWARD_H
#define SAFESH_EXEC_NETNS_FORWARD_H

#include "base/error.h"

#include <stdint.h>

enum forward_way {
    FORWARD_HOST_PORT,    /* The server is the host's. */
    FORWARD_PUBLISH_PORT, /* The server is a command. */
};

struct forward_port {
    uint16_t number, way;
};

enum { FORWARD_FAMILIES = 2 };

struct forward {
    struct forward_port port;
    int network;
    int listeners[FORWARD_FAMILIES]; /* On 127.0.0.1 and, unless it is negative, on ::1. */
};

/* The key of the configuration that asks for `way`. */
const char *forward_setting(enum forward_way way);

/* On failure nothing is left open. */
MUST_CHECK bool forward_open(struct forward *forward, struct forward_port port, int network,
                             struct error *error);
/* Gives each waiting connection a thread. */
void forward_accept(const struct forward *forward);
/* Connections that are made already, or waiting, go on to their end. */
void forward_close(struct forward *forward);

#endif
