/* exec/registries/mirrors.h: grants the user's registry mirrors, and points each tool in the sandbox at its
 * own. */
#ifndef SAFESH_EXEC_REGISTRIES_MIRRORS_H
#define SAFESH_EXEC_REGISTRIES_MIRRORS_H

#include "exec/execution.h"
#include "exec/proxy/policy.h"
#include "exec/registries/ini.h"

/* In the sandbox, and read-only. */
#define MIRRORS_FOLDER "/safesh/registries"

/* An access in the making. */
struct net_setup {
    struct arena *arena;
    const struct execution *execution;
    struct net_policy *policy;
    const char *proxy_url;
    struct ini npmrc, pip_conf; /* These name certificates as well as mirrors. */
};

void mirrors_add(const struct net_setup *net_setup);
/* Gives the options that Maven's JVM needs, each after a space. */
const char *mirrors_add_maven(const struct net_setup *net_setup);
/* The settings in the files outside the project. */
struct ini mirrors_npmrc(const struct net_setup *net_setup);
struct ini mirrors_pip_conf(const struct net_setup *net_setup);

/* Grants the host of an http or https URL, and gives the URL without its user, password and query.
 * NULL for anything else. What it gives needs no quoting in any settings file. */
const char *mirrors_grant(const struct net_setup *net_setup, const char *url);
/* Whether `env.pass` hands over the user's own variable, password and all. */
bool mirrors_is_passed(const struct net_setup *net_setup, const char *name);
/* Sets a variable, unless it is passed or `value` is NULL. */
void mirrors_set(const struct net_setup *net_setup, const char *name, const char *value);
void mirrors_supply(const struct net_setup *net_setup, const char *path, const char *contents);

#endif
