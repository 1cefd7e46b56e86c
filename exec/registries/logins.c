/* exec/registries/logins.c: gives installers the user's login for each registry in `network.logins`. */
#include "exec/registries/mirrors.h"

#include "base/ascii.h"
#include "base/path.h"
#include "exec/proxy/endpoint.h"

#include <ctype.h>
#include <stdlib.h>

/* A build reaches the registries too, but runs the project's code. An installer either has the workspace's
 * turn or writes nothing. */
static bool is_installer(const struct plan *plan)
{
    return plan->grants & GRANT_REGISTRY && (plan->grants & GRANT_TURN || !(plan->grants & GRANT_WORKSPACE));
}

static unsigned own_port(unsigned port)
{
    return port == PORT_HTTP || port == PORT_HTTPS ? 0 : port;
}

bool logins_cover(const struct net_setup *net_setup, const char *url)
{
    struct arena *arena = net_setup->arena;
    const char *slashes = strstr(url, "//"), *authority = slashes ? slashes + 2 : url;
    authority = arena_copy(arena, authority, strcspn(authority, "/?#"));
    const char *at = strrchr(authority, '@');
    struct net_policy_host host, granted;
    if (!is_installer(net_setup->execution->plan) ||
        !net_policy_parse_host(arena, at ? at + 1 : authority, &host))
        return false;
    VEC_EACH (text, &net_setup->execution->config->network.logins)
        if (net_policy_parse_host(arena, *text, &granted) && equals(granted.name, host.name) &&
            own_port(granted.port) == own_port(host.port))
            return true;
    return false;
}

const char *logins_secret(const struct net_setup *net_setup, const char *value)
{
    if (net_setup->secrets)
        strings_add(net_setup->arena, net_setup->secrets, value);
    return value;
}

/* As in //host/path/:_authToken=VALUE. */
void logins_add_npm(const struct net_setup *net_setup, struct text *file)
{
    VEC_EACH (entry, &net_setup->npmrc) {
        const char *key = strrchr(entry->name, ':');
        if (!starts_with(entry->name, "//") || !key ||
            !is_among(key + 1, "_authToken _auth _password username") ||
            !logins_cover(net_setup, arena_copy(net_setup->arena, entry->name, (size_t)(key - entry->name))))
            continue;
        const char *value = mirrors_expand(net_setup->arena, entry->value);
        if (!strpbrk(value, "\r\n"))
            text_printf(file, "%s=%s\n", entry->name,
                        key[1] == '_' ? logins_secret(net_setup, value) : value);
    }
}

void logins_add_cargo(const struct net_setup *net_setup, const char *home, const struct ini *indexes)
{
    struct arena *arena = net_setup->arena;
    VEC_EACH (index, indexes) {
        const struct strings key = strings_split(arena, index->name, ".");
        if (key.count != 3 || !equals(key.items[0], "registries") || !logins_cover(net_setup, index->value))
            continue;
        struct text variable = {.arena = arena};
        text_add(&variable, "CARGO_REGISTRIES_");
        for (const char *at = key.items[1]; *at; at++)
            text_add_char(&variable, (char)(*at == '-' ? '_' : toupper((unsigned char)*at)));
        text_add(&variable, "_TOKEN");
        struct ini stored = {0};
        ini_add_tree(arena, "",
                     mirrors_decode(net_setup, path_join(arena, home, "credentials.toml"), "token"), &stored);
        const char *token = getenv(text_string(&variable));
        token = token ? token : ini_find(&stored, arena_printf(arena, "registries.%s.token", key.items[1]));
        if (!token)
            continue;
        mirrors_set(net_setup, text_string(&variable), logins_secret(net_setup, token));
        mirrors_set(net_setup, "CARGO_REGISTRY_GLOBAL_CREDENTIAL_PROVIDERS", "cargo:token");
    }
}

/* .netrc knows no ports. Its `default` entry is for every host, and so is never handed over. */
static void add_netrc_entry(const struct net_setup *net_setup, const struct strings *words, const char *host,
                            struct text *file)
{
    bool inside = false;
    for (size_t i = 0; i + 1 < words->count; i++) {
        const char *key = words->items[i], *value = words->items[i + 1];
        if (is_among(key, "machine default macdef"))
            inside = equals(key, "machine") && strcasecmp(value, host) == 0;
        if (!is_among(key, "machine login password account"))
            continue;
        if (inside)
            text_printf(file, "%s %s\n", key,
                        equals(key, "password") ? logins_secret(net_setup, value) : value);
        i++;
    }
}

void logins_add(const struct net_setup *net_setup)
{
    struct arena *arena = net_setup->arena;
    const struct execution *execution = net_setup->execution;
    if (!execution->config->network.logins.count || !is_installer(execution->plan))
        return;
    const char *named = getenv("NETRC"),
               *netrc = mirrors_read(arena, execution->view, named ? named : ".netrc");
    const struct strings words = strings_split(arena, netrc ? netrc : "", " \t\r\n");
    struct text file = {.arena = arena};
    VEC_EACH (text, &execution->config->network.logins) {
        struct net_policy_host host;
        if (!net_policy_parse_host(arena, *text, &host))
            continue;
        VEC_PUSH(arena, &net_setup->policy->hosts, host);
        add_netrc_entry(net_setup, &words, host.name, &file);
    }
    if (file.length) {
        mirrors_supply(net_setup, MIRRORS_FOLDER "/netrc", text_string(&file));
        mirrors_set(net_setup, "NETRC", MIRRORS_FOLDER "/netrc");
    }
}

/* Bundler spells gems.my-host.org as BUNDLE_GEMS__MY___HOST__ORG. */
void logins_add_bundler(const struct net_setup *net_setup, const struct ini *settings)
{
    VEC_EACH (host, &net_setup->execution->config->network.logins) {
        struct text name = {.arena = net_setup->arena};
        text_add(&name, "BUNDLE_");
        for (const char *at = *host; *at && *at != ':'; at++)
            text_add(&name, *at == '.'   ? "__"
                            : *at == '-' ? "___"
                                         : (char[]){(char)toupper((unsigned char)*at), '\0'});
        const char *login = getenv(text_string(&name));
        login = login ? login : ini_find(settings, text_string(&name));
        if (login && logins_cover(net_setup, *host)) {
            logins_secret(net_setup, strchr(login, ':') ? strchr(login, ':') + 1 : login);
            mirrors_set(net_setup, text_string(&name), login);
        }
    }
}

struct strings logins_secrets(struct arena *arena, const struct config *config, const struct view *view)
{
    struct strings secrets = {0};
    const struct plan installer = {.grants = GRANT_REGISTRY};
    const struct execution execution = {.config = config, .view = view, .plan = &installer};
    struct net_setup net_setup = {.arena = arena,
                                  .execution = &execution,
                                  .policy = ARENA_NEW(arena, struct net_policy),
                                  .proxy_url = "",
                                  .secrets = &secrets};
    net_setup.npmrc = mirrors_npmrc(&net_setup);
    net_setup.pip_conf = mirrors_pip_conf(&net_setup);
    mirrors_add(&net_setup);
    (void)mirrors_add_maven(&net_setup);
    return secrets;
}
