/* exec/remotes/remote.h: the hosts, folders and credentials of a command that holds GRANT_REMOTE. */
#ifndef SAFESH_EXEC_REMOTES_REMOTE_H
#define SAFESH_EXEC_REMOTES_REMOTE_H

#include "exec/registries/policy.h"

/* Adds to `policy`. False if the command cannot safely be given credentials. */
MUST_CHECK bool remote_add(struct arena *arena, const struct execution *execution,
                           struct net_policy_proxy proxy, struct net_policy *policy, struct error *error);

/* Gives git a setting that outranks every file. */
void remote_force_setting(struct arena *arena, struct net_policy *policy, const char *name,
                          const char *value);
/* The user's environment for one of their programs on the host, with nothing that prompts. */
struct strings remote_host_environment(struct arena *arena, const struct view *view);

/* ssh starts safesh as its ProxyCommand, with this argument, then PROXY_ADDRESS PROXY_PORT HOST PORT. */
#define TUNNEL_ARGUMENT "--tunnel"
int remote_tunnel_main(int argc, char **argv);

#endif
