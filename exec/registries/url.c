/* The part of mirrors.h that all tools share. */
#include "exec/registries/mirrors.h"

#include "base/ascii.h"
#include "exec/proxy/endpoint.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define URL_BYTES NAME_CHARACTERS "-.~:/@%+=[]"

/* npm writes ${NAME}, and Maven ${env.NAME}. One that is not set stays, and so spoils the URL. */
static const char *expand(struct arena *arena, const char *url)
{
    struct text out = {.arena = arena};
    for (const char *open, *close; (open = strstr(url, "${")) && (close = strchr(open, '}'));
         url = close + 1) {
        const char *name = arena_copy(arena, open + 2, (size_t)(close - open) - 2);
        const char *value = getenv(starts_with(name, "env.") ? name + strlen("env.") : name);
        text_add_bytes(&out, url, (size_t)(open - url));
        text_add(&out, value ? value : "${}");
    }
    text_add(&out, url);
    return text_string(&out);
}

const char *mirrors_grant(const struct net_setup *net_setup, const char *url)
{
    struct arena *arena = net_setup->arena;
    url = expand(arena, url ? url : "");
    const char *scheme = starts_with(url, "sparse+") ? url + strlen("sparse+") : url;
    const bool secure = starts_with(scheme, "https://");
    if (!secure && !starts_with(scheme, "http://"))
        return NULL;
    const char *authority = strchr(scheme, '/') + 2;
    const char *path = authority + strcspn(authority, "/");
    const char *at = memrchr(authority, '@', (size_t)(path - authority));
    const char *place = at ? at + 1 : authority;
    place = arena_copy(arena, place, strcspn(place, "?#"));
    struct net_policy_host host;
    if (!has_only(place, URL_BYTES) ||
        !net_policy_parse_host(arena, arena_copy(arena, place, strcspn(place, "/")), &host))
        return NULL;
    if (host.port == 0)
        host.port = secure ? PORT_HTTPS : PORT_HTTP;
    VEC_PUSH(arena, &net_setup->policy->hosts, host);
    return arena_printf(arena, "%.*s%s", (int)(authority - url), url, place);
}

bool mirrors_is_passed(const struct net_setup *net_setup, const char *name)
{
    VEC_EACH (pattern, &net_setup->execution->config->env_pass)
        if (fnmatch(*pattern, name, 0) == 0)
            return getenv(name) != NULL;
    return false;
}

void mirrors_set(const struct net_setup *net_setup, const char *name, const char *value)
{
    if (value && !mirrors_is_passed(net_setup, name))
        net_policy_set(net_setup->arena, net_setup->policy, name, value);
}

void mirrors_supply(const struct net_setup *net_setup, const char *path, const char *contents)
{
    VEC_PUSH(net_setup->arena, &net_setup->policy->files, (struct plan_file){path, contents});
}
