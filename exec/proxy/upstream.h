/* exec/proxy/upstream.h: the proxy that the user's own environment names. */
#ifndef SAFESH_EXEC_PROXY_UPSTREAM_H
#define SAFESH_EXEC_PROXY_UPSTREAM_H

#include "exec/proxy/request.h"

struct upstream {
    enum { UPSTREAM_NONE, UPSTREAM_HTTP, UPSTREAM_SOCKS } kind;
    const char *variable; /* Messages name this, and never its value. */
    struct endpoint endpoint;
    const char *user, *password; /* Both NULL, or neither. */
};

/* False if the variable that applies to `request` cannot be used. */
MUST_CHECK bool upstream_choose(struct arena *arena, const struct proxy_request *request,
                                struct upstream *upstream, struct error *error);
/* A Proxy-Authorization line, or "". */
const char *upstream_authorization(struct arena *arena, const struct upstream *upstream);
/* Has the proxy at `fd` connect it to `target`. */
MUST_CHECK bool upstream_tunnel(const struct upstream *upstream, int fd, const struct endpoint *target,
                                int wait_ms, struct error *error);

#endif
