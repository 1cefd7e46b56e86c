/* exec/intercept/sockets.h: keeps commands from the host's servers that listen in a visible folder.
 * A network namespace does not: a socket file can be reached from any, even through a read-only mount. */
#ifndef SAFESH_EXEC_INTERCEPT_SOCKETS_H
#define SAFESH_EXEC_INTERCEPT_SOCKETS_H

#include "exec/execution.h"

#include <sys/types.h>

/* Whether `path` is a socket in the user's folders that is not granted, and that nothing in the network
 * namespace of `thread` has bound. */
bool socket_is_the_hosts(struct arena *arena, const struct execution *execution, pid_t thread,
                         const char *path);

#endif
