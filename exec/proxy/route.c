#include "exec/proxy/route.h"

#include "base/quote.h"
#include "exec/proxy/dial.h"
#include "exec/proxy/endpoint.h"
#include "exec/proxy/stats.h"

#include <errno.h>
#include <string.h>

/* Behind an upstream proxy the machine may have no working resolver, so it is not given long. */
enum { UPSTREAM_LOOKUP_SHARE = 8 };

/* At which addresses a target is granted. */
enum granted { GRANTED_NONE, GRANTED_PUBLIC, GRANTED_ANY };

static bool is_web_port(unsigned port)
{
    return port == PORT_HTTP || port == PORT_HTTPS;
}

static enum granted granted_by_host(struct arena *arena, const struct net_policy_host *host,
                                    const struct endpoint *target)
{
    if (host->port ? host->port != target->port : !is_web_port(target->port))
        return GRANTED_NONE;
    const bool wild = starts_with(host->name, "*.");
    const char *name = wild ? host->name + strlen("*.") : host->name;
    struct endpoint listed;
    if (!endpoint_parse(strchr(name, ':') ? arena_printf(arena, "[%s]", name) : name, &listed))
        return GRANTED_NONE;
    /* Strangers can often make names under a wildcard, so it vouches for no address. */
    if (wild)
        return ends_with(target->name, arena_printf(arena, ".%s", listed.name)) ? GRANTED_PUBLIC
                                                                                : GRANTED_NONE;
    if (!equals(target->name, listed.name))
        return GRANTED_NONE;
    return host->configured ? GRANTED_ANY : GRANTED_PUBLIC;
}

static enum granted granted_by_policy(struct arena *arena, const struct net_policy *policy,
                                      const struct endpoint *target)
{
    enum granted best = GRANTED_NONE;
    VEC_EACH (host, &policy->hosts) {
        const enum granted granted = granted_by_host(arena, host, target);
        best = granted > best ? granted : best;
    }
    return best;
}

static const char *inner_kind(const struct addrinfo *addresses)
{
    const char *kind = NULL;
    for (; addresses && !kind; addresses = addresses->ai_next)
        kind = address_inner_kind(addresses->ai_addr);
    return kind;
}

static void refuse(struct arena *arena, struct endpoint target, const char *why, struct proxy_route *route)
{
    if (is_web_port(target.port))
        target.port = 0;
    const char *name = endpoint_print(arena, &target);
    route->state = ROUTE_REFUSED;
    error_set(&route->reason, false, "%s %s: ask the user with `safesh request --host %s --why REASON`", name,
              why, quote_word(arena, name));
}

static bool connect_directly(struct arena *arena, const struct proxy_settings *settings,
                             const struct endpoint *target, const struct addrinfo *addresses,
                             struct proxy_route *route)
{
    route->server = dial_connect(addresses, settings->patience_ms);
    return route->server >= 0 ||
           fail_errno(&route->reason, "cannot connect to %s", endpoint_print(arena, target));
}

static bool connect_upstream(struct arena *arena, const struct proxy_settings *settings,
                             const struct proxy_request *request, struct proxy_route *route)
{
    const struct upstream *upstream = &route->upstream;
    const struct addrinfo *addresses =
        dial_lookup(arena, settings, &upstream->endpoint, settings->patience_ms, &route->reason);
    route->server = addresses ? dial_connect(addresses, settings->patience_ms) : -1;
    if (route->server < 0)
        return fail(&route->reason, "cannot connect to the user's %s: %s", upstream->variable,
                    addresses ? strerror(errno) : "its name does not resolve");
    return (upstream->kind == UPSTREAM_HTTP && !request->tunnel) ||
           upstream_tunnel(upstream, route->server, &request->target, settings->patience_ms, &route->reason);
}

void route_open(struct arena *arena, const struct proxy_settings *settings, const struct proxy_stats *stats,
                const struct proxy_request *request, struct proxy_route *route)
{
    const struct endpoint *target = &request->target;
    *route = (struct proxy_route){.state = ROUTE_FAILED, .server = -1};
    const enum granted granted = granted_by_policy(arena, settings->policy, target);
    if (granted == GRANTED_NONE) {
        refuse(arena, *target, "is not among this command's hosts", route);
        return;
    }
    if (!upstream_choose(arena, request, &route->upstream, &route->reason))
        return;
    const bool direct = route->upstream.kind == UPSTREAM_NONE;
    /* An upstream proxy makes its own lookup, so repeating ours would only delay each further connection. */
    const bool checked = granted == GRANTED_PUBLIC && (direct || !proxy_stats_reached(stats, target));
    const int wait_ms = settings->patience_ms / (direct ? 1 : UPSTREAM_LOOKUP_SHARE);
    /* One lookup serves the check and the connection, so the answer cannot change between them. */
    const struct addrinfo *addresses =
        direct || checked ? dial_lookup(arena, settings, target, wait_ms, &route->reason) : NULL;
    const char *kind = checked ? inner_kind(addresses) : NULL;
    if (kind)
        refuse(arena, *target, arena_printf(arena, "has an address that is not public (%s)", kind), route);
    else if (direct ? addresses && connect_directly(arena, settings, target, addresses, route)
                    : connect_upstream(arena, settings, request, route))
        route->state = ROUTE_OPEN;
    else if (errno == ETIMEDOUT)
        route->state = ROUTE_TIMED_OUT;
}
