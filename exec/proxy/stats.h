/* exec/proxy/stats.h: memory that the proxy shares with its parent, readable whenever the proxy is killed.
 */
#ifndef SAFESH_EXEC_PROXY_STATS_H
#define SAFESH_EXEC_PROXY_STATS_H

#include "exec/proxy/proxy.h"
#include "exec/proxy/request.h"

enum { LEDGER_MAX_HOSTS = 64 };
enum ledger_page { LEDGER_REFUSED, LEDGER_FAILED, LEDGER_REACHED, LEDGER_PAGES };

struct proxy_ledger {
    _Atomic pid_t root;
    struct ledger_hosts {
        _Atomic size_t count; /* Raised only once the host, and the reason, are written. */
        struct endpoint hosts[LEDGER_MAX_HOSTS];
        struct error first_reason;
    } pages[LEDGER_PAGES];
};

/* For any thread of the proxy. */
void ledger_add(struct proxy_ledger *ledger, enum ledger_page page, const struct endpoint *host,
                const struct error *reason);
struct proxy_report ledger_report(struct arena *arena, const struct proxy_ledger *ledger);

#endif
