/* exec/proxy/endpoint.h: hosts, ports and addresses, as URLs and settings write them. No I/O. */
#ifndef SAFESH_EXEC_PROXY_ENDPOINT_H
#define SAFESH_EXEC_PROXY_ENDPOINT_H

#include "base/arena.h"
#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

enum { ENDPOINT_NAME_MAX = 253, PORT_HTTP = 80, PORT_HTTPS = 443 };

struct endpoint {
    char name[ENDPOINT_NAME_MAX + 1]; /* With no brackets. */
    uint16_t port;                    /* Zero if none was given. */
};

/* Takes NAME, NAME:PORT, [ADDRESS] or [ADDRESS]:PORT, and leaves the name as it was typed. */
MUST_CHECK bool endpoint_split(const char *text, struct endpoint *endpoint);
/* Also checks the name, and gives it its one spelling: lower case, no final dot, and an address as inet_ntop
 * writes it. */
MUST_CHECK bool endpoint_parse(const char *text, struct endpoint *endpoint);
const char *endpoint_print(struct arena *arena, const struct endpoint *endpoint);

/* NULL for a public address. Otherwise its kind, such as "loopback" or "private". */
const char *address_inner_kind(const struct sockaddr *address);
/* Whether `name` is an address within `range`, which is ADDRESS/BITS. */
bool address_in_range(const char *name, const char *range);

#endif
