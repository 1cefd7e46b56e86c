/* exec/proxy/dial.h: lookups, connections and reads that all end in time. */
#ifndef SAFESH_EXEC_PROXY_DIAL_H
#define SAFESH_EXEC_PROXY_DIAL_H

#include "exec/proxy/proxy.h"
#include "exec/proxy/request.h"

/* On failure each sets errno, to ETIMEDOUT if time ran out. */

/* Releasing the arena waits for a lookup that was given up, which bounds how many there are. */
MUST_CHECK const struct addrinfo *dial_lookup(struct arena *arena, const struct proxy_settings *settings,
                                              const struct endpoint *host, int wait_ms, struct error *error);
/* A blocking socket to whichever of the addresses answers first, or -1. */
MUST_CHECK int dial_connect(const struct addrinfo *addresses, int wait_ms);
MUST_CHECK bool dial_read(int fd, void *bytes, size_t length, int wait_ms);
/* Adds an HTTP head to `head`, and leaves what follows it unread. EMSGSIZE past PROXY_HEAD_MAX. */
MUST_CHECK bool dial_read_head(int fd, struct text *head, int wait_ms);
/* Ends this side, and reads until the peer has too: closing with bytes unread could destroy the answer. */
void dial_linger(int fd, int wait_ms);

#endif
