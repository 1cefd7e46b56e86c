/* exec/proxy/proxy.h: one command's only way out of its network namespace: an HTTP proxy in a child process.
 *
 * It listens on the workspace's private loopback, and makes its own connections from the host's network. Each
 * connection has a thread, and carries one request (client.c):
 *
 * 1. peer.c checks that the connection comes from this command, since other commands share the loopback.
 * 2. request.c parses the head of a CONNECT or a plain HTTP request.
 * 3. route.c matches the target against the command's net_policy, resolves it once, and refuses a private
 *    address unless the user's configuration names the host. It connects with dial.c, through the user's own
 *    proxy if there is one (upstream.c).
 * 4. splice.c copies a tunnel's bytes. TLS is never opened.
 *
 * stats.c keeps the hosts reached and refused in shared memory, so the proxy can be killed at any moment. */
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
    /* If set, clients send no request: the proxy listens on this host's own port, and each connection is a
     * tunnel to it. */
    const struct net_policy_host *only_host;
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

/* No other thread of the caller may be resolving a name. It may close `listener` afterwards. */
MUST_CHECK bool proxy_start(struct proxy *proxy, int listener, const struct proxy_settings *settings,
                            struct error *error);
/* Only `root` and its descendants are served, and nobody before this call. `root` is on the listener's
 * network. */
void proxy_admit(const struct proxy *proxy, pid_t root);
/* Ends every connection at once. */
struct proxy_report proxy_stop(struct arena *arena, struct proxy *proxy);

#endif
