/* exec/proxy/address.h: which addresses lie on the public internet. No I/O. */
#ifndef SAFESH_EXEC_PROXY_ADDRESS_H
#define SAFESH_EXEC_PROXY_ADDRESS_H

#include <stdbool.h>
#include <sys/socket.h>

/* NULL for a public address. Otherwise its kind, such as "loopback" or "private". */
const char *address_inner_kind(const struct sockaddr *address);
/* Whether `name` is an address within `range`, which is ADDRESS/BITS. */
bool address_in_range(const char *name, const char *range);

#endif
