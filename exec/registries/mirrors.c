/* Nothing of the user's files is copied as it stands: only the settings named here are written anew. */
#include "exec/registries/mirrors.h"

#include "base/ascii.h"
#include "base/path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME_BYTES NAME_CHARACTERS "-"

static const char *either(const char *first, const char *second)
{
    return first && *first ? first : second;
}

static void load(const struct outfit *outfit, const char *path, enum dialect dialect, struct ini *entries)
{
    ini_parse(outfit->arena, mirrors_read(outfit->arena, outfit->execution->view, path), dialect, entries);
}

static const char *in_config_home(const struct outfit *outfit, const char *name)
{
    return path_join(outfit->arena, either(getenv("XDG_CONFIG_HOME"), ".config"), name);
}

/* Adds the host's variables whose names match, whatever their case. */
static void load_environment(const struct outfit *outfit, const char *pattern, struct ini *entries)
{
    for (char **variable = environ; *variable; variable++) {
        const char *value = strchr(*variable, '=');
        if (!value || toupper((unsigned char)**variable) != *pattern)
            continue;
        const char *name = arena_copy(outfit->arena, *variable, (size_t)(value - *variable));
        if (fnmatch(pattern, name, FNM_CASEFOLD) == 0)
            VEC_PUSH(outfit->arena, entries, (struct ini_entry){name, value + 1});
    }
}

static void carry_urls(const struct outfit *outfit, const char *pattern)
{
    struct ini variables = {0};
    load_environment(outfit, pattern, &variables);
    VEC_EACH (variable, &variables)
        mirrors_set(outfit, variable->name, mirrors_grant(outfit, variable->value));
}

/* Each item may be NAME=URL. NULL if none is a URL. */
static const char *grant_list(const struct outfit *outfit, const char *list)
{
    const struct strings items = strings_split(outfit->arena, either(list, ""), " \t\n\"',");
    struct strings granted = {0};
    VEC_EACH (item, &items) {
        const size_t name = strspn(*item, NAME_BYTES), label = (*item)[name] == '=' ? name + 1 : 0;
        const char *url = mirrors_grant(outfit, *item + label);
        if (url)
            strings_add(outfit->arena, &granted,
                        arena_printf(outfit->arena, "%.*s%s", (int)label, *item, url));
    }
    return granted.count ? strings_join(outfit->arena, &granted, " ") : NULL;
}

/* Whether a host from `first` on is the host's own loopback. The caller then tells its tool to use the proxy
 * for it, which leaves NO_PROXY whole for every other program. */
static bool route_loopback(const struct outfit *outfit, size_t first)
{
    bool any = false;
    for (size_t i = first; i < outfit->access->hosts.count; i++) {
        struct access_host *host = &outfit->access->hosts.items[i];
        host->routed = access_is_loopback(host->name);
        any = any || host->routed;
    }
    return any;
}

static const char *npm_variable(const char *lower, const char *upper)
{
    return either(getenv(lower), getenv(upper));
}

/* npm's global file lies in the prefix of the node that runs it. */
static const char *npm_global_file(const struct outfit *outfit)
{
    VEC_EACH (folder, &outfit->execution->view->trusted_path)
        if (access(path_join(outfit->arena, *folder, "node"), X_OK) == 0)
            return path_join(outfit->arena, path_parent(outfit->arena, *folder), "etc/npmrc");
    return NULL;
}

struct ini mirrors_npmrc(const struct outfit *outfit)
{
    struct ini entries = {0};
    const char *global = npm_variable("npm_config_globalconfig", "NPM_CONFIG_GLOBALCONFIG");
    load(outfit, "/etc/npmrc", DIALECT_PLAIN, &entries);
    load(outfit, global ? global : npm_global_file(outfit), DIALECT_PLAIN, &entries);
    load(outfit, either(npm_variable("npm_config_userconfig", "NPM_CONFIG_USERCONFIG"), ".npmrc"),
         DIALECT_PLAIN, &entries);
    return entries;
}

/* As the global file, these settings yield to the project's .npmrc, as they do on the host. */
static void add_npm(const struct outfit *outfit, const struct ini *npmrc)
{
    struct text file = {.arena = outfit->arena};
    VEC_EACH (entry, npmrc) {
        const bool wanted = equals(entry->name, "registry") || fnmatch("@*:registry", entry->name, 0) == 0;
        const bool is_last = ini_find(npmrc, entry->name) == entry->value;
        const char *url = wanted && is_last ? mirrors_grant(outfit, entry->value) : NULL;
        if (url)
            text_printf(&file, "%s=%s\n", entry->name, url);
    }
    if (file.length > 0) {
        mirrors_supply(outfit, MIRRORS_FOLDER "/npmrc", text_string(&file));
        mirrors_set(outfit, "NPM_CONFIG_GLOBALCONFIG", MIRRORS_FOLDER "/npmrc");
    }
    carry_urls(outfit, "NPM_CONFIG_REGISTRY");
    carry_urls(outfit, "NPM_CONFIG_@*:REGISTRY");
}

static void add_yarn(const struct outfit *outfit)
{
    struct ini entries = {0};
    load(outfit, ".yarnrc.yml", DIALECT_YAML, &entries);
    const char *server = either(getenv("YARN_NPM_REGISTRY_SERVER"), ini_find(&entries, "npmRegistryServer"));
    mirrors_set(outfit, "YARN_NPM_REGISTRY_SERVER", mirrors_grant(outfit, server));
    carry_urls(outfit, "YARN_REGISTRY");
    carry_urls(outfit, "COREPACK_NPM_REGISTRY");
}

struct ini mirrors_pip_conf(const struct outfit *outfit)
{
    struct ini entries = {0};
    const char *const files[] = {"/etc/xdg/pip/pip.conf", "/etc/pip.conf", ".pip/pip.conf",
                                 in_config_home(outfit, "pip/pip.conf"), getenv("PIP_CONFIG_FILE")};
    if (!equals(either(getenv("PIP_CONFIG_FILE"), ""), "/dev/null"))
        for (size_t i = 0; i < COUNT_OF(files); i++)
            load(outfit, files[i], DIALECT_PIP, &entries);
    /* pip takes index_url for index-url. */
    VEC_EACH (entry, &entries) {
        const struct strings words = strings_split(outfit->arena, entry->name, "_");
        entry->name = strings_join(outfit->arena, &words, "-");
    }
    return entries;
}

static const char *pip_setting(const struct outfit *outfit, const struct ini *entries, const char *variable,
                               const char *key)
{
    return either(getenv(variable), either(ini_find(entries, arena_printf(outfit->arena, "install.%s", key)),
                                           ini_find(entries, arena_printf(outfit->arena, "global.%s", key))));
}

static void add_pip(const struct outfit *outfit, const struct ini *conf)
{
    static const struct ini_entry indexes[] = {{"PIP_INDEX_URL", "index-url"},
                                               {"PIP_EXTRA_INDEX_URL", "extra-index-url"},
                                               {"PIP_FIND_LINKS", "find-links"}};
    const size_t first = outfit->access->hosts.count;
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        mirrors_set(outfit, indexes[i].name,
                    grant_list(outfit, pip_setting(outfit, conf, indexes[i].name, indexes[i].value)));
    mirrors_set(outfit, "PIP_TRUSTED_HOST", pip_setting(outfit, conf, "PIP_TRUSTED_HOST", "trusted-host"));
    if (route_loopback(outfit, first))
        access_set(outfit->arena, outfit->access, "PIP_PROXY", outfit->proxy_url);
}

static void add_uv(const struct outfit *outfit)
{
    static const char *const lists[] = {"UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX", "UV_EXTRA_INDEX_URL"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        mirrors_set(outfit, lists[i], grant_list(outfit, getenv(lists[i])));
}

static bool is_cargo_setting(const char *name, const char *pattern)
{
    return has_only(name, NAME_BYTES ".") && fnmatch(pattern, name, 0) == 0;
}

/* A replacement by a folder of the host's, which the sandbox lacks, would stop every build. */
static bool names_cargo_registry(const struct outfit *outfit, const struct ini *kept, const char *name)
{
    return ini_find(kept, arena_printf(outfit->arena, "source.%s.registry", name)) ||
           ini_find(kept, arena_printf(outfit->arena, "registries.%s.index", name));
}

/* No variable can replace a source. cargo reads .cargo/config.toml in each folder above its own, `/` too. */
static void add_cargo(const struct outfit *outfit)
{
    struct arena *arena = outfit->arena;
    const char *home = either(getenv("CARGO_HOME"), ".cargo");
    struct ini entries = {0}, kept = {0};
    load(outfit, path_join(arena, home, "config"), DIALECT_TOML, &entries);
    if (entries.count == 0)
        load(outfit, path_join(arena, home, "config.toml"), DIALECT_TOML, &entries);
    VEC_EACH (entry, &entries) {
        const bool is_index = is_cargo_setting(entry->name, "source.*.registry") ||
                              is_cargo_setting(entry->name, "registries.*.index");
        const char *url = is_index ? mirrors_grant(outfit, entry->value) : NULL;
        if (url)
            VEC_PUSH(arena, &kept, (struct ini_entry){entry->name, url});
    }
    VEC_EACH (entry, &entries)
        if (is_cargo_setting(entry->name, "source.*.replace-with") &&
            names_cargo_registry(outfit, &kept, entry->value))
            VEC_PUSH(arena, &kept, *entry);
    struct text file = {.arena = arena};
    VEC_EACH (entry, &kept)
        text_printf(&file, "%s = \"%s\"\n", entry->name, entry->value);
    if (file.length > 0)
        mirrors_supply(outfit, "/.cargo/config.toml", text_string(&file));
    carry_urls(outfit, "CARGO_REGISTRIES_*_INDEX");
}

/* GOPROXY has `,` or `|` between its items, and Go takes an item with no scheme for https. */
static const char *grant_go_proxies(const struct outfit *outfit, const char *list)
{
    struct text out = {.arena = outfit->arena};
    while (list && *list) {
        const size_t length = strcspn(list, ",|");
        const char *item = arena_copy(outfit->arena, list, length);
        if (strchr(item, '.') && !strstr(item, ":/"))
            item = arena_printf(outfit->arena, "https://%s", item);
        const char *kept = equals(item, "direct") || equals(item, "off") ? item : mirrors_grant(outfit, item);
        if (kept)
            text_printf(&out, "%s%.1s", kept, list + length);
        list += length + (list[length] != '\0');
    }
    return out.length ? text_string(&out) : NULL;
}

static void add_go(const struct outfit *outfit)
{
    static const char *const plain[] = {"GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY"};
    struct ini entries = {0};
    load(outfit, either(getenv("GOENV"), in_config_home(outfit, "go/env")), DIALECT_PLAIN, &entries);
    mirrors_set(outfit, "GOPROXY",
                grant_go_proxies(outfit, either(getenv("GOPROXY"), ini_find(&entries, "GOPROXY"))));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        mirrors_set(outfit, plain[i], either(getenv(plain[i]), ini_find(&entries, plain[i])));
}

static void add_ruby(const struct outfit *outfit)
{
    struct ini entries = {0};
    load(outfit, "/etc/gemrc", DIALECT_YAML, &entries);
    load(outfit, ".gemrc", DIALECT_YAML, &entries);
    const char *sources = grant_list(outfit, ini_find(&entries, ":sources"));
    if (sources) {
        const struct strings urls = strings_split(outfit->arena, sources, " ");
        mirrors_supply(
            outfit, MIRRORS_FOLDER "/gemrc",
            arena_printf(outfit->arena, ":sources:\n- %s\n", strings_join(outfit->arena, &urls, "\n- ")));
        mirrors_set(outfit, "GEMRC", MIRRORS_FOLDER "/gemrc");
    }
    load(outfit, ".bundle/config", DIALECT_YAML, &entries);
    load_environment(outfit, "BUNDLE_MIRROR__*", &entries);
    VEC_EACH (entry, &entries)
        if (starts_with(entry->name, "BUNDLE_MIRROR__") && !strpbrk(entry->name, "=@"))
            mirrors_set(outfit, entry->name, mirrors_grant(outfit, entry->value));
}

void mirrors_add(const struct outfit *outfit)
{
    add_npm(outfit, &outfit->npmrc);
    add_yarn(outfit);
    add_pip(outfit, &outfit->pip_conf);
    add_uv(outfit);
    add_cargo(outfit);
    add_go(outfit);
    add_ruby(outfit);
}
