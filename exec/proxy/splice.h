/* exec/proxy/splice.h: carries bytes both ways between two connected sockets. */
#ifndef SAFESH_EXEC_PROXY_SPLICE_H
#define SAFESH_EXEC_PROXY_SPLICE_H

/* Returns when both directions have ended, or `stop` (-1 for none) is readable or hung up. The end of one
 * direction is passed on while the other goes on, and a slow reader slows only its own writer. Takes 64 KiB
 * of stack, allocates nothing, raises no SIGPIPE, and leaves the sockets, blocking or not, to the caller. */
void splice_both_ways(int one, int other, int stop);

#endif
