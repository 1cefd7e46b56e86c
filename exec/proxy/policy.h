/* exec/proxy/policy.h: what one command may reach through the proxy, and what its tools need to get there. */
#ifndef SAFESH_EXEC_PROXY_POLICY_H
#define SAFESH_EXEC_PROXY_POLICY_H

#include "exec/sandbox/rootfs.h"
#include "gate/plan.h"

struct net_policy_host {
    const char *name; /* In lower case: NAME, *.NAME, or an address without brackets. */
    unsigned port;    /* 0 for the web's own two, 80 and 443. */
    bool configured;  /* The user's own configuration names it, so it may have a private address. */
    bool routed;      /* On the loopback, and its tool is told to use the proxy in spite of NO_PROXY. */
};

struct net_policy {
    VEC(struct net_policy_host) hosts;
    struct strings variables;      /* NAME=value. They outrank all but the command's own assignments. */
    VEC(struct plan_file) files;   /* For bwrap_add_file. */
    VEC(struct rootfs_step) binds; /* After all other mounts. */
    bool has_direct_client;        /* git-lfs, which like all Go programs uses no proxy for the loopback. */
};

/* Where the proxy listens, in the sandbox. */
struct net_policy_proxy {
    const char *host;
    unsigned port;
};

void net_policy_set(struct arena *arena, struct net_policy *policy, const char *name, const char *value);
/* Reads a configured HOST, HOST:PORT, [ADDRESS]:PORT or bare IPv6 address. */
MUST_CHECK bool net_policy_parse_host(struct arena *arena, const char *text, struct net_policy_host *host);
bool net_policy_is_loopback(const char *name);

/* How programs name the sandbox's own loopback. */
extern const char *const net_policy_loopback_names[4];

#endif
