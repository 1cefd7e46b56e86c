/* exec/registries/hosts.h: the public download hosts, and the certificates that the user trusts. */
#ifndef SAFESH_EXEC_REGISTRIES_HOSTS_H
#define SAFESH_EXEC_REGISTRIES_HOSTS_H

#include "exec/registries/mirrors.h"

void registries_add_public(const struct net_setup *net_setup);
void registries_add_certificates(const struct net_setup *net_setup);

#endif
