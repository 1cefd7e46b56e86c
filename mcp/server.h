/* mcp/server.h: serves MCP on standard input and output. docs/mcp.md has the behaviour. */
#ifndef SAFESH_MCP_SERVER_H
#define SAFESH_MCP_SERVER_H

#include "run/session.h"

/* Returns when the client has left and every call's process is gone. Only a call touches the disk. */
MUST_CHECK bool server_run(struct arena *arena, const struct session_options *options, const char *version,
                           struct error *error);

#endif
