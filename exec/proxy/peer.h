/* exec/proxy/peer.h: tells a command's own connections from those of its neighbours on the loopback. */
#ifndef SAFESH_EXEC_PROXY_PEER_H
#define SAFESH_EXEC_PROXY_PEER_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether the other end of `connection`, which is TCP over IPv4, is held by `root` or a descendant. A
 * process cannot leave that tree, since the launcher adopts its orphans. */
bool peer_descends_from(int connection, pid_t root);

#endif
