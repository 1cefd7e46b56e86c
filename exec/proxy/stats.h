/* exec/proxy/stats.h: memory that the proxy shares with its parent, readable whenever the proxy is killed.
 */
#ifndef SAFESH_EXEC_PROXY_STATS_H
#define SAFESH_EXEC_PROXY_STATS_H

#include "exec/proxy/proxy.h"
#include "exec/proxy/request.h"

enum { STATS_MAX_HOSTS = 64 };
enum stats_list { STATS_REFUSED, STATS_FAILED, STATS_REACHED, STATS_LISTS };

struct proxy_stats {
    _Atomic pid_t root;
    struct proxy_stats_hosts {
        _Atomic size_t count; /* Raised only once the host, and the reason, are written. */
        struct endpoint hosts[STATS_MAX_HOSTS];
        struct error first_reason;
    } lists[STATS_LISTS];
};

/* For any thread of the proxy. */
void proxy_stats_add(struct proxy_stats *stats, enum stats_list which, const struct endpoint *host,
                     const struct error *reason);
bool proxy_stats_reached(const struct proxy_stats *stats, const struct endpoint *host);
struct proxy_report proxy_stats_report(struct arena *arena, const struct proxy_stats *stats);

#endif
