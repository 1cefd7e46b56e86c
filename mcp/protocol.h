/* mcp/protocol.h: MCP's methods, in each revision. Bytes in, messages out: it does no I/O. */
#ifndef SAFESH_MCP_PROTOCOL_H
#define SAFESH_MCP_PROTOCOL_H

#include "mcp/calls.h"
#include "mcp/reader.h"

struct protocol {
    struct line_reader reader;
    struct outbox outbox;
    struct calls calls;
    bool takes_batches, can_ask; /* As the handshake settled. */
    const char *refusal;         /* The error for every request about tools, or NULL. */
};

struct protocol *protocol_open(struct arena *arena, const struct session_options *options,
                               const char *version);
/* Acts on each line that these bytes complete. */
void protocol_feed(struct protocol *protocol, const char *bytes, size_t length);

#endif
