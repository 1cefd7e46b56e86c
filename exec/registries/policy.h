/* exec/registries/policy.h: fills a net_policy with the registries and the configured hosts. */
#ifndef SAFESH_EXEC_REGISTRIES_POLICY_H
#define SAFESH_EXEC_REGISTRIES_POLICY_H

#include "exec/execution.h"
#include "exec/proxy/policy.h"

/* Whether the command has any host, and so needs a proxy. Makes no system call. */
bool net_policy_wanted(const struct execution *execution);

/* The hosts of GRANT_REGISTRY and of `network.hosts`. The variables include HTTPS_PROXY and its kin. */
MUST_CHECK bool net_policy_build(struct arena *arena, const struct execution *execution,
                                 struct net_policy_proxy proxy, struct net_policy *policy,
                                 struct error *error);

#endif
