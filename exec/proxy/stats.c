#include "exec/proxy/stats.h"

#include "base/quote.h"

#include <pthread.h>

static bool lists(const struct proxy_stats_hosts *page, const struct endpoint *host)
{
    for (size_t i = 0; i < page->count; i++)
        if (page->hosts[i].port == host->port && equals(page->hosts[i].name, host->name))
            return true;
    return false;
}

void proxy_stats_add(struct proxy_stats *stats, enum stats_list page, const struct endpoint *host,
                     const struct error *reason)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct proxy_stats_hosts *list = &stats->pages[page];
    pthread_mutex_lock(&lock);
    if (list->count == 0)
        list->first_reason = *reason;
    if (list->count < STATS_MAX_HOSTS && !lists(list, host)) {
        list->hosts[list->count] = *host;
        list->count++;
    }
    pthread_mutex_unlock(&lock);
}

static struct strings hosts_of(struct arena *arena, const struct proxy_stats_hosts *page)
{
    struct strings hosts = {0};
    for (size_t i = 0; i < page->count; i++)
        strings_add(arena, &hosts, endpoint_print(arena, &page->hosts[i]));
    return hosts;
}

static const char *reason_of(struct arena *arena, const struct proxy_stats_hosts *page)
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

struct proxy_report proxy_stats_report(struct arena *arena, const struct proxy_stats *stats)
{
    return (struct proxy_report){.reached = hosts_of(arena, &stats->pages[STATS_REACHED]),
                                 .refused = hosts_of(arena, &stats->pages[STATS_REFUSED]),
                                 .refusal = reason_of(arena, &stats->pages[STATS_REFUSED]),
                                 .failure = reason_of(arena, &stats->pages[STATS_FAILED])};
}
