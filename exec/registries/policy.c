#include "exec/registries/policy.h"

#include "base/embed.h"
#include "base/path.h"
#include "data/registries.h"
#include "exec/registries/mirrors.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

EMBED(keep_alive_script, "exec/registries/keep_alive.cjs");

#define KEEP_ALIVE_FILE "/safesh/keep_alive.cjs"

/* Yarn 2 and later read only their own. */
static const char *const proxy_variables[] = {"http_proxy",  "https_proxy",     "HTTP_PROXY",
                                              "HTTPS_PROXY", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"};
/* JAVA_TOOL_OPTIONS would reach every JVM, but make each print a notice. */
static const char *const jvm_variables[] = {"GRADLE_OPTS", "SBT_OPTS"};

static const struct installer_hosts {
    const char *program, *marker, *const *hosts;
} installers[] = DATA_INSTALLER_HOSTS;

static bool uses(const struct net_setup *net_setup, const struct installer_hosts *installer)
{
    const struct execution *execution = net_setup->execution;
    return strings_contain(&execution->plan->installers, installer->program) ||
           (installer->marker &&
            (access(path_join(net_setup->arena, execution->view->workspace, installer->marker), F_OK) == 0 ||
             access(path_join(net_setup->arena, execution->plan->cwd, installer->marker), F_OK) == 0));
}

static void add_public_hosts(const struct net_setup *net_setup)
{
    static const char *const public_hosts[] = DATA_REGISTRY_HOSTS;
    for (size_t i = 0; i < COUNT_OF(public_hosts); i++)
        VEC_PUSH(net_setup->arena, &net_setup->policy->hosts,
                 (struct net_policy_host){.name = public_hosts[i]});
    for (const struct installer_hosts *installer = installers; installer < installers + COUNT_OF(installers);
         installer++)
        for (const char *const *host = installer->hosts; *host && uses(net_setup, installer); host++)
            VEC_PUSH(net_setup->arena, &net_setup->policy->hosts, (struct net_policy_host){.name = *host});
}

static bool add_configured_hosts(const struct net_setup *net_setup, struct error *error)
{
    VEC_EACH (text, &net_setup->execution->config->network.hosts) {
        struct net_policy_host host;
        if (!net_policy_parse_host(net_setup->arena, *text, &host))
            return fail(error, "network.hosts: %s is no HOST or HOST:PORT with a port from 1 to 65535",
                        *text);
        VEC_PUSH(net_setup->arena, &net_setup->policy->hosts, host);
    }
    return true;
}

static bool needs_proxy(const struct net_policy *policy, const char *name)
{
    VEC_EACH (host, &policy->hosts)
        if (!host->routed && equals(host->name, name))
            return true;
    return false;
}

/* The names that stay in the sandbox. Not every tool can tell ports apart, so a granted name leaves whole. */
static struct strings direct_names(const struct net_setup *net_setup)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(net_policy_loopback_names); i++)
        if (!(net_setup->execution->plan->grants & GRANT_REMOTE) &&
            !needs_proxy(net_setup->policy, net_policy_loopback_names[i]))
            strings_add(net_setup->arena, &names, net_policy_loopback_names[i]);
    return names;
}

static void add_options(const struct net_setup *net_setup, const char *name, const char *options)
{
    const char *prefix = arena_printf(net_setup->arena, "%s=", name), *before = "";
    VEC_EACH (setting, &net_setup->execution->view->toolchain_env)
        if (starts_with(*setting, prefix))
            before = *setting + strlen(prefix);
    if (mirrors_is_passed(net_setup, name))
        before = getenv(name);
    net_policy_set(net_setup->arena, net_setup->policy, name,
                   arena_printf(net_setup->arena, "%s %s", before, options));
}

/* A JVM reads no proxy from the environment. */
static void point_jvms(const struct net_setup *net_setup, struct net_policy_proxy proxy,
                       const struct strings *direct, const char *maven_options)
{
    struct arena *arena = net_setup->arena;
    /* Left alone, it goes directly to the loopback. Scripts that `eval` their options cannot take a `|`. */
    const bool all_direct = direct->count == COUNT_OF(net_policy_loopback_names);
    const char *options = arena_printf(
        arena, "-Dhttp.proxyHost=%s -Dhttp.proxyPort=%u -Dhttps.proxyHost=%s -Dhttps.proxyPort=%u%s",
        proxy.host, proxy.port, proxy.host, proxy.port, all_direct ? "" : " -Dhttp.nonProxyHosts=");
    for (size_t i = 0; i < COUNT_OF(jvm_variables); i++)
        add_options(net_setup, jvm_variables[i], options);
    add_options(
        net_setup, "MAVEN_OPTS",
        arena_printf(arena, "%s -Daether.connector.http.useSystemProperties=true%s", options, maven_options));
}

static void keep_connections_alive(const struct net_setup *net_setup)
{
    if (!mirrors_runs_any(net_setup, DATA_KEPT_ALIVE))
        return;
    VEC_PUSH(net_setup->arena, &net_setup->policy->files,
             (struct plan_file){KEEP_ALIVE_FILE, keep_alive_script});
    add_options(net_setup, "NODE_OPTIONS", "--require=" KEEP_ALIVE_FILE);
}

static void point_tools(const struct net_setup *net_setup, struct net_policy_proxy proxy,
                        const char *maven_options)
{
    const struct strings direct = direct_names(net_setup);
    const char *list = strings_join(net_setup->arena, &direct, ",");
    for (size_t i = 0; i < COUNT_OF(proxy_variables); i++)
        net_policy_set(net_setup->arena, net_setup->policy, proxy_variables[i], net_setup->proxy_url);
    net_policy_set(net_setup->arena, net_setup->policy, "no_proxy", list);
    net_policy_set(net_setup->arena, net_setup->policy, "NO_PROXY", list);
    /* For `fetch`. Some versions of Node warn of it, so a mere build does without. */
    if (net_setup->execution->config->network.hosts.count > 0)
        net_policy_set(net_setup->arena, net_setup->policy, "NODE_USE_ENV_PROXY", "1");
    point_jvms(net_setup, proxy, &direct, maven_options);
    keep_connections_alive(net_setup);
}

bool net_policy_wanted(const struct execution *execution)
{
    return (execution->plan->grants & (GRANT_REGISTRY | GRANT_REMOTE)) ||
           execution->config->network.hosts.count > 0;
}

bool net_policy_build(struct arena *arena, const struct execution *execution, struct net_policy_proxy proxy,
                      struct net_policy *policy, struct error *error)
{
    *policy = (struct net_policy){0};
    struct net_setup net_setup = {.arena = arena,
                                  .execution = execution,
                                  .policy = policy,
                                  .proxy_url = arena_printf(arena, "http://%s:%u", proxy.host, proxy.port)};
    net_setup.npmrc = mirrors_npmrc(&net_setup);
    net_setup.pip_conf = mirrors_pip_conf(&net_setup);
    if (!add_configured_hosts(&net_setup, error))
        return false;
    const char *maven_options = "";
    if (execution->plan->grants & GRANT_REGISTRY) {
        add_public_hosts(&net_setup);
        mirrors_add(&net_setup);
        maven_options = mirrors_add_maven(&net_setup);
    }
    mirrors_add_certificates(&net_setup);
    point_tools(&net_setup, proxy, maven_options);
    return true;
}
