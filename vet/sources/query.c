#include "vet/sources/query.h"

#include "vet/sources/cache.h"

#include <string.h>

struct query *query_new(struct research *research, const char *source, const char *base_url,
                        const char *path_format, ...)
{
    va_list arguments;
    va_start(arguments, path_format);
    const char *path = arena_vprintf(research->arena, path_format, arguments);
    va_end(arguments);
    struct query *query = ARENA_NEW(research->arena, struct query);
    query->research = research;
    query->source = source;
    query->base_url = base_url;
    query->call.request.url =
        arena_printf(research->arena, "%s%s%s", base_url, ends_with(base_url, "/") ? "" : "/", path);
    query->call.request.timeout = research->config->packages.timeout;
    VEC_PUSH(research->arena, &research->queries, query);
    return query;
}

static void send_waiting(struct research *research)
{
    VEC(struct http_call *) calls = {0};
    VEC_EACH (each, &research->queries) {
        struct query *query = *each;
        if (query->answered)
            continue;
        query->answered = true;
        if (cache_get(research->arena, research->config, &query->call))
            continue;
        if (cache_is_held_off(research->config, query->base_url)) {
            query->call.reply = (struct http_reply){.body = "", .problem = "its rate limit is reached"};
            continue;
        }
        if (query->call.request.slowly)
            cache_pace(research->config);
        query->fetched = true;
        VEC_PUSH(research->arena, &calls, &query->call);
    }
    http_send_all(research->arena, calls.items, calls.count);
}

bool query_is_absent(struct query *query)
{
    send_waiting(query->research);
    return http_is_absent(&query->call.reply);
}

const char *query_text(struct query *query)
{
    send_waiting(query->research);
    query->problem = query->call.reply.problem;
    query->useful = !query->problem;
    return query->useful ? query->call.reply.body : NULL;
}

const cJSON *query_json(struct query *query)
{
    struct arena *arena = query->research->arena;
    const char *body = query_text(query);
    if (!body)
        return NULL;
    struct error error;
    const char *wrapped = *body == '[' ? arena_printf(arena, "{\"items\":%s}", body) : NULL;
    const cJSON *json = wrapped ? json_parse_object(arena, wrapped, strlen(wrapped), &error)
                                : json_parse_object(arena, body, query->call.reply.length, &error);
    query->useful = json != NULL;
    if (!json)
        query->problem = arena_printf(arena, "unreadable reply (%s)", error.text);
    return json;
}

void query_gap(struct query *query, const char *fact)
{
    struct research *research = query->research;
    query->useful = false;
    strings_add(research->arena, research->gaps,
                arena_printf(research->arena, "no %s from %s: %s", fact, query->source,
                             query->problem ? query->problem : "the reply does not tell"));
}

void research_close(struct research *research)
{
    cache_drop_expired(research->config);
    VEC_EACH (query, &research->queries)
        if ((*query)->fetched && (*query)->useful)
            cache_put(research->config, &(*query)->call);
        else if ((*query)->call.reply.wait)
            cache_hold_off(research->config, (*query)->base_url, (*query)->call.reply.wait);
}

const char *member_text(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(json_member(object, name));
    return text && *text ? text : NULL;
}

time_t member_time(const cJSON *object, const char *name)
{
    const char *text = member_text(object, name);
    struct tm parts = {0}, zone = {0};
    const char *rest = text ? strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) : NULL;
    if (!rest || !strptime(rest + strspn(rest, ".0123456789"), "%z", &zone))
        return 0;
    const time_t time = timegm(&parts) - zone.tm_gmtoff;
    return time > 0 ? time : 0;
}
