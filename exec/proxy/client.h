/* exec/proxy/client.h: serves one connection to the proxy, which carries one request. */
#ifndef SAFESH_EXEC_PROXY_CLIENT_H
#define SAFESH_EXEC_PROXY_CLIENT_H

#include "exec/proxy/stats.h"

#define HTTP_UNAVAILABLE "503 Service Unavailable"

/* The caller closes `client`. */
void client_serve(int client, const struct proxy_settings *settings, struct proxy_stats *stats);
/* Sends an error and ends the sending side. It neither blocks nor allocates. */
void client_answer(int client, const char *status, const char *reason);

#endif
