/* exec/proxy/splice.h: carries bytes between connected sockets, with splice(2), which copies none of them.
 * The caller must ignore SIGPIPE. */
#ifndef SAFESH_EXEC_PROXY_SPLICE_H
#define SAFESH_EXEC_PROXY_SPLICE_H

#include <stdbool.h>

/* Returns when both directions have ended. The end of one is passed on while the other goes on, and a slow
 * reader slows only its own writer. Leaves the sockets non-blocking, for the caller to close. */
void splice_both_ways(int one, int other);
/* Moves what `from` has ready to `to`, which blocks. False at the stream's end, and on any failure. */
bool splice_ready(int from, int to);

#endif
