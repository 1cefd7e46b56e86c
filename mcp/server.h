/* mcp/server.h: serves MCP on stdin and stdout.
 *
 * The server is one poll loop that never blocks on a call. reader.c cuts the input into JSON-RPC messages,
 * protocol.c answers them in the client's revision of MCP, and outbox.c buffers the replies. None of the
 * three does I/O, so the fuzzer drives them directly.
 *
 * calls.c tracks each tools/call. It forks a worker (worker.c), which opens a fresh session, runs one tool of
 * tools.c and leaves its result in a memfd. So a change to the configuration applies to the next call, a
 * crash loses one call, and cancelling is a signal to the worker.
 *
 * Every tool makes ordinary requests of run/: MCP adds no power. If a request is held and the client supports
 * elicitation, the user is asked, and after a yes the call runs again with that approval. */
#ifndef SAFESH_MCP_SERVER_H
#define SAFESH_MCP_SERVER_H

#include "run/session.h"

/* Returns when the client has left and every call's process is gone. Only a call touches the disk.
 * Unless `refusal` is NULL, every request about tools gets that error: a client hides that of a handshake. */
MUST_CHECK bool server_run(struct arena *arena, const struct session_options *options, const char *version,
                           const char *refusal, struct error *error);

#endif
