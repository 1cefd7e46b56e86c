#include "exec/registries/policy.h"

#include "base/ascii.h"
#include "exec/proxy/endpoint.h"
#include "exec/registries/hosts.h"
#include "exec/remotes/remote.h"

#include <stdlib.h>
#include <string.h>

/* Yarn 2 and later read only their own. */
static const char *const proxy_variables[] = {"http_proxy",  "https_proxy",     "HTTP_PROXY",
                                              "HTTPS_PROXY", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"};
/* JAVA_TOOL_OPTIONS would reach every JVM, but make each print a notice. */
static const char *const jvm_variables[] = {"GRADLE_OPTS", "SBT_OPTS"};
/* How programs name the sandbox's own loopback. */
static const char *const loopback_names[] = {"localhost", "127.0.0.1", "::1", "0.0.0.0"};

void access_set(struct arena *arena, struct access *access, const char *name, const char *value)
{
    strings_add(arena, &access->variables, arena_printf(arena, "%s=%s", name, value));
}

bool access_is_loopback(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(loopback_names); i++)
        if (equals(name, loopback_names[i]))
            return true;
    return false;
}

bool access_parse_host(struct arena *arena, const char *text, struct access_host *host)
{
    const bool is_bare_address = *text != '[' && strchr(text, ':') != strrchr(text, ':');
    struct endpoint typed;
    if (!endpoint_split(is_bare_address ? arena_printf(arena, "[%s]", text) : text, &typed))
        return false;
    *host =
        (struct access_host){.name = lower_case(arena, typed.name), .port = typed.port, .configured = true};
    return true;
}

static bool add_configured_hosts(const struct outfit *outfit, struct error *error)
{
    VEC_EACH (text, &outfit->execution->config->network.hosts) {
        struct access_host host;
        if (!access_parse_host(outfit->arena, *text, &host))
            return fail(error, "network.hosts: %s is no HOST or HOST:PORT with a port from 1 to 65535",
                        *text);
        VEC_PUSH(outfit->arena, &outfit->access->hosts, host);
    }
    return true;
}

static bool needs_proxy(const struct access *access, const char *name)
{
    VEC_EACH (host, &access->hosts)
        if (!host->routed && equals(host->name, name))
            return true;
    return false;
}

/* The names that stay in the sandbox. Not every tool can tell ports apart, so a granted name leaves whole. */
static struct strings direct_names(const struct outfit *outfit)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(loopback_names); i++)
        if (!(outfit->execution->plan->grants & GRANT_REMOTE) &&
            !needs_proxy(outfit->access, loopback_names[i]))
            strings_add(outfit->arena, &names, loopback_names[i]);
    return names;
}

static void add_jvm_options(const struct outfit *outfit, const char *name, const char *options)
{
    const char *prefix = arena_printf(outfit->arena, "%s=", name), *before = "";
    VEC_EACH (setting, &outfit->execution->view->toolchain_env)
        if (starts_with(*setting, prefix))
            before = *setting + strlen(prefix);
    if (mirrors_is_passed(outfit, name))
        before = getenv(name);
    access_set(outfit->arena, outfit->access, name, arena_printf(outfit->arena, "%s %s", before, options));
}

/* A JVM reads no proxy from the environment. */
static void point_jvms(const struct outfit *outfit, struct access_proxy proxy, const struct strings *direct,
                       const char *maven_options)
{
    struct arena *arena = outfit->arena;
    /* Left alone, it goes directly to the loopback. Scripts that `eval` their options cannot take a `|`. */
    const bool all_direct = direct->count == COUNT_OF(loopback_names);
    const char *options = arena_printf(
        arena, "-Dhttp.proxyHost=%s -Dhttp.proxyPort=%u -Dhttps.proxyHost=%s -Dhttps.proxyPort=%u%s",
        proxy.host, proxy.port, proxy.host, proxy.port, all_direct ? "" : " -Dhttp.nonProxyHosts=");
    for (size_t i = 0; i < COUNT_OF(jvm_variables); i++)
        add_jvm_options(outfit, jvm_variables[i], options);
    add_jvm_options(
        outfit, "MAVEN_OPTS",
        arena_printf(arena, "%s -Daether.connector.http.useSystemProperties=true%s", options, maven_options));
}

static void point_tools(const struct outfit *outfit, struct access_proxy proxy, const char *maven_options)
{
    const struct strings direct = direct_names(outfit);
    const char *list = strings_join(outfit->arena, &direct, ",");
    for (size_t i = 0; i < COUNT_OF(proxy_variables); i++)
        access_set(outfit->arena, outfit->access, proxy_variables[i], outfit->proxy_url);
    access_set(outfit->arena, outfit->access, "no_proxy", list);
    access_set(outfit->arena, outfit->access, "NO_PROXY", list);
    /* For `fetch`. Some versions of Node warn of it, so a mere build does without. */
    if (outfit->execution->config->network.hosts.count > 0)
        access_set(outfit->arena, outfit->access, "NODE_USE_ENV_PROXY", "1");
    point_jvms(outfit, proxy, &direct, maven_options);
}

bool access_wanted(const struct execution *execution)
{
    return (execution->plan->grants & (GRANT_REGISTRY | GRANT_REMOTE)) ||
           execution->config->network.hosts.count > 0;
}

bool access_build(struct arena *arena, const struct execution *execution, struct access_proxy proxy,
                  struct access *access, struct error *error)
{
    *access = (struct access){0};
    struct outfit outfit = {.arena = arena,
                            .execution = execution,
                            .access = access,
                            .proxy_url = arena_printf(arena, "http://%s:%u", proxy.host, proxy.port)};
    outfit.npmrc = mirrors_npmrc(&outfit);
    outfit.pip_conf = mirrors_pip_conf(&outfit);
    if (!add_configured_hosts(&outfit, error))
        return false;
    const char *maven_options = "";
    if (execution->plan->grants & GRANT_REGISTRY) {
        registries_add_public(&outfit);
        mirrors_add(&outfit);
        maven_options = mirrors_add_maven(&outfit);
    }
    registries_add_certificates(&outfit);
    if (!remote_add(arena, execution, proxy, access, error))
        return false;
    point_tools(&outfit, proxy, maven_options);
    return true;
}
