#include "exec/registries/hosts.h"

#include "base/path.h"

#include <unistd.h>

/* Each serves one ecosystem's packages, and none is a general store of files. */
static const char *const public_hosts[] = {
    /* JavaScript. node-gyp takes its headers from nodejs.org. */
    "registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org", "jsr.io", "npm.jsr.io",
    /* Python */
    "pypi.org", "pypi.python.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com",
    /* Rust */
    "crates.io", "index.crates.io", "static.crates.io", "static.rust-lang.org",
    /* Go */
    "proxy.golang.org", "sum.golang.org",
    /* Ruby */
    "rubygems.org", "index.rubygems.org",
    /* The JVM */
    "repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org",
    "services.gradle.org", "downloads.gradle.org", "maven.google.com", "dl.google.com", "repo.clojars.org",
    "repo.scala-sbt.org",
    /* .NET, PHP, Elixir, Haskell and Dart */
    "api.nuget.org", "globalcdn.nuget.org", "repo.packagist.org", "packagist.org", "repo.hex.pm",
    "builds.hex.pm", "hackage.haskell.org", "pub.dev"};

/* Go's proxy sends large modules on to this host. Anyone can keep files there, so only Go gets it. */
#define GO_STORAGE "storage.googleapis.com"

static bool uses_go(const struct net_setup *net_setup)
{
    const struct execution *execution = net_setup->execution;
    return execution->plan->go_modules ||
           access(path_join(net_setup->arena, execution->view->workspace, "go.mod"), F_OK) == 0 ||
           access(path_join(net_setup->arena, execution->plan->cwd, "go.mod"), F_OK) == 0;
}

void registries_add_public(const struct net_setup *net_setup)
{
    for (size_t i = 0; i < COUNT_OF(public_hosts); i++)
        VEC_PUSH(net_setup->arena, &net_setup->policy->hosts,
                 (struct net_policy_host){.name = public_hosts[i]});
    if (uses_go(net_setup))
        VEC_PUSH(net_setup->arena, &net_setup->policy->hosts, (struct net_policy_host){.name = GO_STORAGE});
}
