/* exec/registries/mirrors.h: lets package managers in the sandbox reach the registries that they use outside.
 *
 * The sandbox hides the home folder, where users name their mirrors and certificates. So for each command
 * with a proxy, policy.c collects a net_policy:
 *   - the public registries of data/registries.yaml, and `network.hosts`;
 *   - the mirrors in each tool's settings files and variables (mirrors.c, maven.c; ini.c reads the files);
 *   - the certificates that those settings name (certificates.c);
 *   - variables that point each tool at the proxy.
 *
 * No settings file is copied. The few settings that matter are written anew, as variables or read-only files,
 * and a URL loses its user, password and query on the way. Only an installer gets a login, and only for a
 * registry in `network.logins` (logins.c). A file that a command could write is not read,
 * since it could otherwise grant that command any host. */
#ifndef SAFESH_EXEC_REGISTRIES_MIRRORS_H
#define SAFESH_EXEC_REGISTRIES_MIRRORS_H

#include "exec/execution.h"
#include "exec/proxy/policy.h"
#include "exec/registries/ini.h"

/* In the sandbox, and read-only. */
#define MIRRORS_FOLDER "/safesh/registries"

/* What one command's net_policy is built from, and the policy so far. */
struct net_setup {
    struct arena *arena;
    const struct execution *execution;
    struct net_policy *policy;
    const char *proxy_url;
    struct ini npmrc, pip_conf; /* These name certificates as well as mirrors. */
    struct strings *secrets;    /* If set, it collects the passwords and tokens that are handed over. */
};

void mirrors_add(const struct net_setup *net_setup);
void mirrors_add_certificates(const struct net_setup *net_setup);
/* Gives the options that Maven's JVM needs, each after a space. */
const char *mirrors_add_maven(const struct net_setup *net_setup);
/* The settings in the files outside the project. */
struct ini mirrors_npmrc(const struct net_setup *net_setup);
struct ini mirrors_pip_conf(const struct net_setup *net_setup);

/* The tree of a TOML or XML settings file, as mirrors_read finds it, or NULL. Decoding may start a process,
 * so a file without the text `needed` is skipped. */
const cJSON *mirrors_decode(const struct net_setup *net_setup, const char *path, const char *needed);

/* Grants the host of an http or https URL, and gives the URL without its user, password and query.
 * NULL for anything else. What it gives needs no quoting in any settings file. */
const char *mirrors_grant(const struct net_setup *net_setup, const char *url);
/* Whether one of the command's installers is among these words. */
bool mirrors_runs_any(const struct net_setup *net_setup, const char *programs);
/* Whether `env.pass` hands over the user's own variable, password and all. */
bool mirrors_is_passed(const struct net_setup *net_setup, const char *name);
/* Sets a variable, unless it is passed or `value` is NULL. */
void mirrors_set(const struct net_setup *net_setup, const char *name, const char *value);
void mirrors_supply(const struct net_setup *net_setup, const char *path, const char *contents);
/* Replaces ${NAME} and ${env.NAME}. */
const char *mirrors_expand(struct arena *arena, const char *url);

/* Whether this command gets the user's login for the host of a URL, or for a HOST[:PORT]. */
bool logins_cover(const struct net_setup *net_setup, const char *url);
/* Notes that `value` is handed over, and returns it. */
const char *logins_secret(const struct net_setup *net_setup, const char *value);
/* Grants the registries' hosts, and supplies their entries of .netrc, which pip, uv, Poetry and Go read. */
void logins_add(const struct net_setup *net_setup);
void logins_add_npm(const struct net_setup *net_setup, struct text *file);
void logins_add_cargo(const struct net_setup *net_setup, const char *home, const struct ini *indexes);
void logins_add_bundler(const struct net_setup *net_setup, const struct ini *settings);
/* All that an installer would be handed, and the tokens in the paths of mirrors, so that it can be masked. */
struct strings logins_secrets(struct arena *arena, const struct config *config, const struct view *view);

#endif
