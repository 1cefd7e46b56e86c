/* exec/proxy/route.h: judges where a request leads, and connects to it. */
#ifndef SAFESH_EXEC_PROXY_ROUTE_H
#define SAFESH_EXEC_PROXY_ROUTE_H

#include "exec/proxy/proxy.h"
#include "exec/proxy/upstream.h"

struct proxy_route {
    enum { ROUTE_REFUSED, ROUTE_FAILED, ROUTE_TIMED_OUT, ROUTE_OPEN } state;
    struct error reason; /* Unless it is open. */
    int server;          /* The caller closes it, unless it is negative. */
    /* With UPSTREAM_HTTP and no tunnel, `server` is that proxy, awaiting the request. */
    struct upstream upstream;
};

void route_open(struct arena *arena, const struct proxy_settings *settings, const struct proxy_stats *stats,
                const struct proxy_request *request, struct proxy_route *route);

#endif
