/* exec/remotes/remote.h: the hosts, folders and credentials of a command that holds GRANT_REMOTE.
 *
 * 1. repository.c lists the URLs that the command may use, and overrides each setting of the repository that
 *    would run a program while git has credentials.
 * 2. remote.c rewrites each URL as git would, and grants its host. A remote that is a folder is mounted
 *    instead, with its hooks and settings read-only.
 * 3. Credentials go only to a host that the user's own settings name. For HTTP, the user's helpers run
 *    outside, and the sandbox gets their answers (http.c). For SSH it gets the user's settings for that host,
 *    without those that run a program (ssh.c), and tunnel.c takes the connection through the proxy.
 *
 * All of it is added to the command's network policy, so nothing is left on disk when the command ends. */
#ifndef SAFESH_EXEC_REMOTES_REMOTE_H
#define SAFESH_EXEC_REMOTES_REMOTE_H

#include "exec/registries/policy.h"

/* Adds to `policy`. False if the command cannot safely be given credentials. */
MUST_CHECK bool remote_add(struct arena *arena, const struct execution *execution,
                           struct net_policy_proxy proxy, struct net_policy *policy, struct error *error);

/* In single quotes, which both git and dash read. Neither knows quote_word's $'...'. */
const char *remote_quote(struct arena *arena, const char *word);
/* Both give git a setting that outranks every file. A forced one outranks the other kind too. */
void remote_add_setting(struct arena *arena, struct net_policy *policy, const char *name, const char *value);
void remote_force_setting(struct arena *arena, struct net_policy *policy, const char *name,
                          const char *value);
/* The user's environment for one of their programs on the host, with nothing that prompts. */
struct strings remote_host_environment(struct arena *arena, const struct view *view);

/* ssh starts safesh as its ProxyCommand, with this argument, then PROXY_ADDRESS PROXY_PORT HOST PORT. */
#define TUNNEL_ARGUMENT "--tunnel"
int remote_tunnel_main(int argc, char **argv);

#endif
