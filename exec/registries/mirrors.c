/* Nothing of the user's files is copied as it stands: only the settings named here are written anew. */
#include "exec/registries/mirrors.h"

#include "base/ascii.h"
#include "base/path.h"
#include "config/yaml_json.h"
#include "data/registries.h"
#include "exec/host/decode.h"
#include "exec/proxy/endpoint.h"
#include "secrets/values.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME_BYTES NAME_CHARACTERS "-"
#define URL_BYTES NAME_BYTES ".~:/@%+=[]"

/* npm writes ${NAME}, and Maven ${env.NAME}. One that is not set stays, and so spoils the URL. */
const char *mirrors_expand(struct arena *arena, const char *url)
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
    url = mirrors_expand(arena, url ? url : "");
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
    /* Some registries take their token in the path, where it has to stay. */
    if (net_setup->secrets)
        values_add(arena, NAMED_HARMLESS, arena_printf(arena, "http://%s", place), net_setup->secrets);
    const char *login = at ? arena_copy(arena, authority, (size_t)(at - authority)) : NULL;
    if (!login || !has_only(login, URL_BYTES) || !logins_cover(net_setup, scheme))
        return arena_printf(arena, "%.*s%s", (int)(authority - url), url, place);
    logins_secret(net_setup, strchr(login, ':') ? strchr(login, ':') + 1 : login);
    return arena_printf(arena, "%.*s%s@%s", (int)(authority - url), url, login, place);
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

const cJSON *mirrors_decode(const struct net_setup *net_setup, const char *path, const char *needed)
{
    struct arena *arena = net_setup->arena;
    const struct view *view = net_setup->execution->view;
    const char *text = mirrors_read(arena, view, path);
    if (!text || !strstr(text, needed))
        return NULL;
    const char *answer = decode_documents(arena, view->state, &(struct strings){&text, .count = 1}).items[0];
    decode_save(view->state);
    struct error ignored; /* The tool itself will complain. */
    return json_member(json_parse_object(arena, answer, strlen(answer), &ignored), "tree");
}

static const char *either(const char *first, const char *second)
{
    return first && *first ? first : second;
}

static void load(const struct net_setup *net_setup, const char *path, enum dialect dialect,
                 struct ini *entries)
{
    ini_parse(net_setup->arena, mirrors_read(net_setup->arena, net_setup->execution->view, path), dialect,
              entries);
}

static void load_yaml(const struct net_setup *net_setup, const char *path, struct ini *entries)
{
    const char *text = mirrors_read(net_setup->arena, net_setup->execution->view, path);
    JSON_EACH (document, text ? yaml_to_json(net_setup->arena, text) : NULL)
        ini_add_tree(net_setup->arena, "", document, entries);
}

static const char *in_config_home(const struct net_setup *net_setup, const char *name)
{
    return path_join(net_setup->arena, either(getenv("XDG_CONFIG_HOME"), ".config"), name);
}

/* Adds the host's variables whose names match, whatever their case. */
static void load_environment(const struct net_setup *net_setup, const char *pattern, struct ini *entries)
{
    for (char **variable = environ; *variable; variable++) {
        const char *value = strchr(*variable, '=');
        if (!value || toupper((unsigned char)**variable) != *pattern)
            continue;
        const char *name = arena_copy(net_setup->arena, *variable, (size_t)(value - *variable));
        if (fnmatch(pattern, name, FNM_CASEFOLD) == 0)
            VEC_PUSH(net_setup->arena, entries, (struct ini_entry){name, value + 1});
    }
}

static void carry_urls(const struct net_setup *net_setup, const char *pattern)
{
    struct ini variables = {0};
    load_environment(net_setup, pattern, &variables);
    VEC_EACH (variable, &variables)
        mirrors_set(net_setup, variable->name, mirrors_grant(net_setup, variable->value));
}

/* Each item may be NAME=URL. NULL if none is a URL. */
static const char *grant_list(const struct net_setup *net_setup, const char *list)
{
    const struct strings items = strings_split(net_setup->arena, either(list, ""), " \t\n\"',");
    struct strings granted = {0};
    VEC_EACH (item, &items) {
        const size_t name = strspn(*item, NAME_BYTES), label = (*item)[name] == '=' ? name + 1 : 0;
        const char *url = mirrors_grant(net_setup, *item + label);
        if (url)
            strings_add(net_setup->arena, &granted,
                        arena_printf(net_setup->arena, "%.*s%s", (int)label, *item, url));
    }
    return granted.count ? strings_join(net_setup->arena, &granted, " ") : NULL;
}

/* Whether a host from `first` on is the host's own loopback. The caller then tells its tool to use the proxy
 * for it, which leaves NO_PROXY whole for every other program. */
static bool route_loopback(const struct net_setup *net_setup, size_t first)
{
    bool any = false;
    for (size_t i = first; i < net_setup->policy->hosts.count; i++) {
        struct net_policy_host *host = &net_setup->policy->hosts.items[i];
        host->routed = net_policy_is_loopback(host->name);
        any = any || host->routed;
    }
    return any;
}

static const char *npm_variable(const char *lower, const char *upper)
{
    return either(getenv(lower), getenv(upper));
}

/* npm's global file lies in the prefix of the node that runs it. */
static const char *npm_global_file(const struct net_setup *net_setup)
{
    VEC_EACH (folder, &net_setup->execution->view->trusted_path)
        if (access(path_join(net_setup->arena, *folder, "node"), X_OK) == 0)
            return path_join(net_setup->arena, path_parent(net_setup->arena, *folder), "etc/npmrc");
    return NULL;
}

struct ini mirrors_npmrc(const struct net_setup *net_setup)
{
    struct ini entries = {0};
    const char *global = npm_variable("npm_config_globalconfig", "NPM_CONFIG_GLOBALCONFIG");
    load(net_setup, "/etc/npmrc", DIALECT_PLAIN, &entries);
    load(net_setup, global ? global : npm_global_file(net_setup), DIALECT_PLAIN, &entries);
    load(net_setup, either(npm_variable("npm_config_userconfig", "NPM_CONFIG_USERCONFIG"), ".npmrc"),
         DIALECT_PLAIN, &entries);
    return entries;
}

bool mirrors_runs_any(const struct net_setup *net_setup, const char *programs)
{
    VEC_EACH (program, &net_setup->execution->plan->installers)
        if (is_among(*program, programs))
            return true;
    return false;
}

/* Under the names that .npmrc has for them. A registry is a URL, or a table with one. */
static void load_bunfig(const struct net_setup *net_setup, const char *path, struct ini *npmrc)
{
    const cJSON *install = json_member(mirrors_decode(net_setup, path, "http"), "install"),
                *registry = json_member(install, "registry");
    const char *url = json_string(registry, "url", cJSON_GetStringValue(registry));
    if (url)
        VEC_PUSH(net_setup->arena, npmrc, (struct ini_entry){"registry", url});
    JSON_EACH (scope, json_member(install, "scopes")) {
        url = json_string(scope, "url", cJSON_GetStringValue(scope));
        if (url && scope->string && has_only(scope->string, NAME_BYTES "@."))
            VEC_PUSH(net_setup->arena, npmrc,
                     (struct ini_entry){arena_printf(net_setup->arena, "@%s:registry",
                                                     scope->string + (*scope->string == '@')),
                                        url});
    }
}

/* As the global file, these settings yield to the project's .npmrc, as they do on the host. Bun and Yarn 1
 * read no global file, and each has one of its own that outranks the user's .npmrc. */
static void add_npm(const struct net_setup *net_setup)
{
    const bool is_bun = mirrors_runs_any(net_setup, DATA_BUN),
               is_yarn = mirrors_runs_any(net_setup, DATA_YARN);
    struct ini entries = net_setup->npmrc;
    entries.capacity = 0; /* The shared list stays as it is. */
    if (is_bun)
        load_bunfig(net_setup, ".bunfig.toml", &entries);
    if (is_yarn)
        load(net_setup, ".yarnrc", DIALECT_YARN, &entries);
    struct text file = {.arena = net_setup->arena};
    VEC_EACH (entry, &entries) {
        const bool wanted = equals(entry->name, "registry") || fnmatch("@*:registry", entry->name, 0) == 0;
        const bool is_last = ini_find(&entries, entry->name) == entry->value;
        const char *url = wanted && is_last ? mirrors_grant(net_setup, entry->value) : NULL;
        if (url)
            text_printf(&file, "%s=%s\n", entry->name, url);
    }
    logins_add_npm(net_setup, &file);
    if (file.length > 0) {
        mirrors_supply(net_setup, MIRRORS_FOLDER "/npmrc", text_string(&file));
        mirrors_set(net_setup, "NPM_CONFIG_GLOBALCONFIG", MIRRORS_FOLDER "/npmrc");
    }
    /* A second copy, since npm refuses one file in both roles. Bun finds it by its folder. */
    if (file.length > 0 && (is_bun || is_yarn)) {
        mirrors_supply(net_setup, MIRRORS_FOLDER "/.npmrc", text_string(&file));
        mirrors_set(net_setup, is_bun ? "XDG_CONFIG_HOME" : "NPM_CONFIG_USERCONFIG",
                    is_bun ? MIRRORS_FOLDER : MIRRORS_FOLDER "/.npmrc");
    }
}

static void add_yarn(const struct net_setup *net_setup)
{
    struct ini entries = {0};
    load_yaml(net_setup, ".yarnrc.yml", &entries);
    const char *server = either(getenv("YARN_NPM_REGISTRY_SERVER"), ini_find(&entries, "npmRegistryServer"));
    mirrors_set(net_setup, "YARN_NPM_REGISTRY_SERVER", mirrors_grant(net_setup, server));
}

struct ini mirrors_pip_conf(const struct net_setup *net_setup)
{
    struct ini entries = {0};
    const char *const files[] = {"/etc/xdg/pip/pip.conf", "/etc/pip.conf", ".pip/pip.conf",
                                 in_config_home(net_setup, "pip/pip.conf"), getenv("PIP_CONFIG_FILE")};
    if (!equals(either(getenv("PIP_CONFIG_FILE"), ""), "/dev/null"))
        for (size_t i = 0; i < COUNT_OF(files); i++)
            load(net_setup, files[i], DIALECT_PIP, &entries);
    /* pip takes index_url for index-url. */
    VEC_EACH (entry, &entries) {
        const struct strings words = strings_split(net_setup->arena, entry->name, "_");
        entry->name = strings_join(net_setup->arena, &words, "-");
    }
    return entries;
}

static const char *pip_setting(const struct net_setup *net_setup, const struct ini *entries,
                               const char *variable, const char *key)
{
    return either(getenv(variable),
                  either(ini_find(entries, arena_printf(net_setup->arena, "install.%s", key)),
                         ini_find(entries, arena_printf(net_setup->arena, "global.%s", key))));
}

static void add_pip(const struct net_setup *net_setup, const struct ini *conf)
{
    static const struct ini_entry indexes[] = {{"PIP_INDEX_URL", "index-url"},
                                               {"PIP_EXTRA_INDEX_URL", "extra-index-url"},
                                               {"PIP_FIND_LINKS", "find-links"}};
    const size_t first = net_setup->policy->hosts.count;
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        mirrors_set(net_setup, indexes[i].name,
                    grant_list(net_setup, pip_setting(net_setup, conf, indexes[i].name, indexes[i].value)));
    mirrors_set(net_setup, "PIP_TRUSTED_HOST",
                pip_setting(net_setup, conf, "PIP_TRUSTED_HOST", "trusted-host"));
    if (route_loopback(net_setup, first))
        net_policy_set(net_setup->arena, net_setup->policy, "PIP_PROXY", net_setup->proxy_url);
}

/* As the system's file, it yields to the project's settings, and `uv add` does not copy it into them. */
static void supply_as_system_file(const struct net_setup *net_setup, const char *name, const char *contents)
{
    mirrors_supply(net_setup, path_join(net_setup->arena, MIRRORS_FOLDER, name), contents);
    mirrors_set(net_setup, "XDG_CONFIG_DIRS", MIRRORS_FOLDER ":/etc/xdg");
}

/* Each of the user's `[[index]]` tables, with what decides its rank. */
static void write_uv_indexes(const struct net_setup *net_setup, const cJSON *indexes, struct text *file)
{
    JSON_EACH (index, indexes) {
        const char *url = mirrors_grant(net_setup, json_string(index, "url", NULL)),
                   *name = json_string(index, "name", "");
        if (!url)
            continue;
        text_printf(file, "[[index]]\nurl = '%s'\ndefault = %s\nexplicit = %s\n", url,
                    cJSON_IsTrue(json_member(index, "default")) ? "true" : "false",
                    cJSON_IsTrue(json_member(index, "explicit")) ? "true" : "false");
        if (*name && has_only(name, NAME_BYTES "."))
            text_printf(file, "name = '%s'\n", name);
    }
}

static void add_uv_file(const struct net_setup *net_setup)
{
    const cJSON *tree = mirrors_decode(net_setup, in_config_home(net_setup, "uv/uv.toml"), "index");
    struct text file = {.arena = net_setup->arena};
    const char *url = mirrors_grant(
        net_setup, json_string(tree, "index-url", json_string(json_member(tree, "pip"), "index-url", NULL)));
    if (url)
        text_printf(&file, "%sindex-url = '%s'\n", json_member(tree, "index-url") ? "" : "pip.", url);
    write_uv_indexes(net_setup, json_member(tree, "index"), &file);
    if (file.length)
        supply_as_system_file(net_setup, "uv/uv.toml", text_string(&file));
}

static void add_pdm(const struct net_setup *net_setup)
{
    const cJSON *tree = mirrors_decode(net_setup, in_config_home(net_setup, "pdm/config.toml"), "pypi");
    const char *url = mirrors_grant(net_setup, json_string(json_member(tree, "pypi"), "url", NULL));
    if (url)
        supply_as_system_file(net_setup, "pdm/config.toml",
                              arena_printf(net_setup->arena, "pypi.url = '%s'\n", url));
}

static void add_uv(const struct net_setup *net_setup)
{
    add_uv_file(net_setup);
    static const char *const lists[] = {"UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX", "UV_EXTRA_INDEX_URL"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        mirrors_set(net_setup, lists[i], grant_list(net_setup, getenv(lists[i])));
}

static bool is_cargo_setting(const char *name, const char *pattern)
{
    return has_only(name, NAME_BYTES ".") && fnmatch(pattern, name, 0) == 0;
}

/* A replacement by a folder of the host's, which the sandbox lacks, would stop every build. */
static bool names_cargo_registry(const struct net_setup *net_setup, const struct ini *kept, const char *name)
{
    return ini_find(kept, arena_printf(net_setup->arena, "source.%s.registry", name)) ||
           ini_find(kept, arena_printf(net_setup->arena, "registries.%s.index", name));
}

/* No variable can replace a source. cargo reads .cargo/config.toml in each folder above its own, `/` too. */
static void add_cargo(const struct net_setup *net_setup)
{
    struct arena *arena = net_setup->arena;
    const char *home = either(getenv("CARGO_HOME"), ".cargo");
    struct ini entries = {0}, kept = {0};
    const cJSON *older = mirrors_decode(net_setup, path_join(arena, home, "config"), "registr");
    ini_add_tree(arena, "",
                 older ? older : mirrors_decode(net_setup, path_join(arena, home, "config.toml"), "registr"),
                 &entries);
    VEC_EACH (entry, &entries) {
        const bool is_index = is_cargo_setting(entry->name, "source.*.registry") ||
                              is_cargo_setting(entry->name, "registries.*.index");
        const char *url = is_index ? mirrors_grant(net_setup, entry->value) : NULL;
        if (url)
            VEC_PUSH(arena, &kept, (struct ini_entry){entry->name, url});
    }
    VEC_EACH (entry, &entries)
        if (is_cargo_setting(entry->name, "source.*.replace-with") &&
            names_cargo_registry(net_setup, &kept, entry->value))
            VEC_PUSH(arena, &kept, *entry);
    struct text file = {.arena = arena};
    VEC_EACH (entry, &kept)
        text_printf(&file, "%s = \"%s\"\n", entry->name, entry->value);
    if (file.length > 0)
        mirrors_supply(net_setup, "/.cargo/config.toml", text_string(&file));
    logins_add_cargo(net_setup, home, &kept);
}

/* GOPROXY has `,` or `|` between its items, and Go takes an item with no scheme for https. */
static const char *grant_go_proxies(const struct net_setup *net_setup, const char *list)
{
    struct text out = {.arena = net_setup->arena};
    while (list && *list) {
        const size_t length = strcspn(list, ",|");
        const char *item = arena_copy(net_setup->arena, list, length);
        if (strchr(item, '.') && !strstr(item, ":/"))
            item = arena_printf(net_setup->arena, "https://%s", item);
        const char *kept =
            equals(item, "direct") || equals(item, "off") ? item : mirrors_grant(net_setup, item);
        if (kept)
            text_printf(&out, "%s%.1s", kept, list + length);
        list += length + (list[length] != '\0');
    }
    return out.length ? text_string(&out) : NULL;
}

static void add_go(const struct net_setup *net_setup)
{
    static const char *const plain[] = {"GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY"};
    struct ini entries = {0};
    load(net_setup, either(getenv("GOENV"), in_config_home(net_setup, "go/env")), DIALECT_PLAIN, &entries);
    mirrors_set(net_setup, "GOPROXY",
                grant_go_proxies(net_setup, either(getenv("GOPROXY"), ini_find(&entries, "GOPROXY"))));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        mirrors_set(net_setup, plain[i], either(getenv(plain[i]), ini_find(&entries, plain[i])));
}

static void add_ruby(const struct net_setup *net_setup)
{
    struct ini entries = {0};
    load_yaml(net_setup, "/etc/gemrc", &entries);
    load_yaml(net_setup, ".gemrc", &entries);
    const char *sources = grant_list(net_setup, ini_find(&entries, ":sources"));
    if (sources) {
        const struct strings urls = strings_split(net_setup->arena, sources, " ");
        mirrors_supply(net_setup, MIRRORS_FOLDER "/gemrc",
                       arena_printf(net_setup->arena, ":sources:\n- '%s'\n",
                                    strings_join(net_setup->arena, &urls, "'\n- '")));
        mirrors_set(net_setup, "GEMRC", MIRRORS_FOLDER "/gemrc");
    }
    load_yaml(net_setup, ".bundle/config", &entries);
    logins_add_bundler(net_setup, &entries);
    load_environment(net_setup, "BUNDLE_MIRROR__*", &entries);
    VEC_EACH (entry, &entries)
        if (starts_with(entry->name, "BUNDLE_MIRROR__") && !strpbrk(entry->name, "=@"))
            mirrors_set(net_setup, entry->name, mirrors_grant(net_setup, entry->value));
}

void mirrors_add(const struct net_setup *net_setup)
{
    add_npm(net_setup);
    add_yarn(net_setup);
    add_pip(net_setup, &net_setup->pip_conf);
    add_uv(net_setup);
    add_pdm(net_setup);
    add_cargo(net_setup);
    add_go(net_setup);
    add_ruby(net_setup);
    static const char *const variables[] = DATA_MIRROR_VARIABLES;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        carry_urls(net_setup, variables[i]);
    logins_add(net_setup);
}
