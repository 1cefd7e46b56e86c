/* exec/filter.h: the seccomp filter. The supervisor compiles it while bwrap is still busy with its mounts,
 * and the launcher loads it. */
#ifndef SAFESH_FILTER_H
#define SAFESH_FILTER_H

#include "base/error.h"

/* `socket` must keep messages whole. A peer that is already gone is no failure. With `trapping`, the calls of
 * exec/calls.h wait for a listener, and the launcher answers with LAUNCHER_LISTENER: either the descriptor
 * comes with it, or an errno follows it and the launcher waits for another filter. */
MUST_CHECK bool filter_send(int socket, bool trapping, struct error *error);
/* Puts this process and all its descendants under the filter. */
MUST_CHECK bool filter_receive(int socket, struct error *error);

#endif
