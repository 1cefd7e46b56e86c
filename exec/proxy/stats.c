#include "exec/proxy/stats.h"

#include "base/quote.h"

#include <pthread.h>

static bool lists(const struct ledger_hosts *page, const struct endpoint *host)
{
    for (size_t i = 0; i < page->count; i++)
        if (page->hosts[i].port == host->port && equals(page->hosts[i].name, host->name))
            return true;
    return false;
}

void ledger_add(struct proxy_ledger *ledger, enum ledger_page page, const struct endpoint *host,
                const struct error *reason)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct ledger_hosts *list = &ledger->pages[page];
    pthread_mutex_lock(&lock);
    if (list->count == 0)
        list->first_reason = *reason;
    if (list->count < LEDGER_MAX_HOSTS && !lists(list, host)) {
        list->hosts[list->count] = *host;
        list->count++;
    }
    pthread_mutex_unlock(&lock);
}

static struct strings hosts_of(struct arena *arena, const struct ledger_hosts *page)
{
    struct strings hosts = {0};
    for (size_t i = 0; i < page->count; i++)
        strings_add(arena, &hosts, endpoint_print(arena, &page->hosts[i]));
    return hosts;
}

static const char *reason_of(struct arena *arena, const struct ledger_hosts *page)
{
    enum { NAMED = 4 };
    struct text line = {.arena = arena};
    text_add(&line, quote_visible(arena, page->first_reason.text));
    for (size_t i = 1; i < page->count && i < NAMED; i++)
        text_printf(&line, "%s%s", i == 1 ? " (likewise " : ", ", endpoint_print(arena, &page->hosts[i]));
    if (page->count > 1)
        text_add(&line, page->count > NAMED ? " and more)" : ")");
    return page->count ? text_string(&line) : NULL;
}

struct proxy_report ledger_report(struct arena *arena, const struct proxy_ledger *ledger)
{
    return (struct proxy_report){.reached = hosts_of(arena, &ledger->pages[LEDGER_REACHED]),
                                 .refused = hosts_of(arena, &ledger->pages[LEDGER_REFUSED]),
                                 .refusal = reason_of(arena, &ledger->pages[LEDGER_REFUSED]),
                                 .failure = reason_of(arena, &ledger->pages[LEDGER_FAILED])};
}
