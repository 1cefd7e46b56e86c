/* exec/proxy/proxy.h: one command's way out of the sandbox: a child process that serves HTTP proxy requests.
 */
#ifndef SAFESH_EXEC_PROXY_PROXY_H
#define SAFESH_EXEC_PROXY_PROXY_H

#include "exec/proxy/policy.h"

#include <netdb.h>
#include <sys/types.h>

enum { PROXY_MAX_CONNECTIONS = 512, PROXY_PATIENCE_MS = 15000 };

struct proxy_settings {
    const struct net_policy *policy;
    /* getaddrinfo, or one whose results freeaddrinfo takes. */
    int (*resolve)(const char *name, const char *port, const struct addrinfo *hints, struct addrinfo **found);
    int patience_ms; /* For each of: a request's head, a lookup, a connection, an upstream proxy's answer. */
    int max_connections;
};

/* Zeroed, it is a proxy that never started. */
struct proxy {
    pid_t pid;
    struct proxy_stats *stats;
};

struct proxy_report {
    struct strings reached, refused; /* NAME:PORT, each once. */
    const char *refusal, *failure;   /* The first of each, for a `safesh:` line. Or NULL. */
};

/* The caller must have one thread, and may close `listener` afterwards. */
MUST_CHECK bool proxy_start(struct proxy *proxy, int listener, const struct proxy_settings *settings,
                            struct error *error);
/* Only `root` and its descendants are served, and nobody before this call. `root` is on the listener's
 * network. */
void proxy_admit(const struct proxy *proxy, pid_t root);
/* Ends every connection at once. */
struct proxy_report proxy_stop(struct arena *arena, struct proxy *proxy);

#endif
