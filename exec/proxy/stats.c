#include "exec/proxy/stats.h"

#include "base/quote.h"

#include <pthread.h>

static bool contains(const struct proxy_stats_hosts *list, const struct endpoint *host)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->hosts[i].port == host->port && equals(list->hosts[i].name, host->name))
            return true;
    return false;
}

void proxy_stats_add(struct proxy_stats *stats, enum stats_list which, const struct endpoint *host,
                     const struct error *reason)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct proxy_stats_hosts *list = &stats->lists[which];
    pthread_mutex_lock(&lock);
    if (list->count == 0)
        list->first_reason = *reason;
    if (list->count < STATS_MAX_HOSTS && !contains(list, host)) {
        list->hosts[list->count] = *host;
        list->count++;
    }
    pthread_mutex_unlock(&lock);
}

bool proxy_stats_reached(const struct proxy_stats *stats, const struct endpoint *host)
{
    return contains(&stats->lists[STATS_REACHED], host);
}

static struct strings hosts_of(struct arena *arena, const struct proxy_stats_hosts *list)
{
    struct strings hosts = {0};
    for (size_t i = 0; i < list->count; i++)
        strings_add(arena, &hosts, endpoint_print(arena, &list->hosts[i]));
    return hosts;
}

static const char *reason_of(struct arena *arena, const struct proxy_stats_hosts *list)
{
    enum { NAMED = 4 };
    struct text line = {.arena = arena};
    text_add(&line, quote_visible(arena, list->first_reason.text));
    for (size_t i = 1; i < list->count && i < NAMED; i++)
        text_printf(&line, "%s%s", i == 1 ? " (likewise " : ", ", endpoint_print(arena, &list->hosts[i]));
    if (list->count > 1)
        text_add(&line, list->count > NAMED ? " and more)" : ")");
    return list->count ? text_string(&line) : NULL;
}

struct proxy_report proxy_stats_report(struct arena *arena, const struct proxy_stats *stats)
{
    return (struct proxy_report){.reached = hosts_of(arena, &stats->lists[STATS_REACHED]),
                                 .refused = hosts_of(arena, &stats->lists[STATS_REFUSED]),
                                 .refusal = reason_of(arena, &stats->lists[STATS_REFUSED]),
                                 .failure = reason_of(arena, &stats->lists[STATS_FAILED])};
}
