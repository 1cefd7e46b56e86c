/* exec/registries.h: the public download hosts, and the certificates that the user trusts. */
#ifndef SAFESH_EXEC_REGISTRIES_H
#define SAFESH_EXEC_REGISTRIES_H

#include "exec/mirrors.h"

void registries_add_public(const struct outfit *outfit);
void registries_add_certificates(const struct outfit *outfit);

#endif
