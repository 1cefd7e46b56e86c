/* mcp/outbox.h: JSON-RPC messages on their way to the client. Each function takes over its `cJSON *`. */
#ifndef SAFESH_MCP_OUTBOX_H
#define SAFESH_MCP_OUTBOX_H

#include "base/json.h"
#include "base/text.h"

enum rpc_error {
    RPC_PARSE = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_UNSUPPORTED_VERSION = -32022,
};

/* Starts as `{.version = version}`, and is never copied. */
struct outbox {
    const char *version; /* safesh's own. */
    struct arena arena;
    struct text lines;
    size_t sent;
};

/* The replies to one array of requests. They are sent together, when the last reference is dropped. */
struct batch {
    cJSON *replies;
    size_t references;
};

/* Where the reply to a request goes. */
struct reply_address {
    const cJSON *id;     /* NULL if it is unknown. */
    struct batch *batch; /* Or NULL. */
    bool stateless;      /* The request is of the revision that has no handshake. */
};

void outbox_result(struct outbox *outbox, const struct reply_address *to, cJSON *result);
/* `data` may be NULL. */
void outbox_error(struct outbox *outbox, const struct reply_address *to, enum rpc_error code,
                  const char *message, cJSON *data);
/* A request or, with a NULL `id`, a notification. */
void outbox_request(struct outbox *outbox, const char *id, const char *method, cJSON *params);
cJSON *outbox_identity(const struct outbox *outbox);

/* Starts with one reference, the caller's. */
struct batch *outbox_open_batch(void);
void outbox_leave_batch(struct outbox *outbox, struct batch *batch);

size_t outbox_waiting(const struct outbox *outbox);
/* Drops the first `count` bytes that wait. */
void outbox_advance(struct outbox *outbox, size_t count);

#endif
