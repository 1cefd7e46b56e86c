/* mcp/calls.h: the tool calls in flight, from their arrival to their result. */
#ifndef SAFESH_MCP_CALLS_H
#define SAFESH_MCP_CALLS_H

#include "mcp/outbox.h"
#include "mcp/worker.h"

enum { CALLS_MAX = 128, CALLS_NONCE_SIZE = 33 };

enum call_stage {
    CALL_FREE,
    CALL_READY,
    CALL_RUNNING,
    CALL_CANCELLED, /* Its worker is still there. */
    CALL_ASKING,    /* The client was sent a question, and the call waits for the response. */
    CALL_RETURNED,  /* Its result was a question, and a new call may bring the answer. */
};

struct tool_call {
    enum call_stage stage;
    struct arena arena;
    struct reply_address address;
    struct tool_task task;
    struct worker worker;
    struct worker_report report;
    bool can_ask;
    const cJSON *progress_token;
    uint64_t began_ms, progress_ms, asked_ms;
    char nonce[CALLS_NONCE_SIZE]; /* Names the open question. */
};

struct calls {
    const struct session_options *options;
    struct outbox *outbox;
    struct tool_call slots[CALLS_MAX];
};

/* Copies what it needs. Nothing starts before calls_advance. */
void calls_add(struct calls *calls, const struct reply_address *from, const struct tool *tool,
               const cJSON *params, bool can_ask);
/* The client's response to a question. */
void calls_answer(struct calls *calls, const cJSON *response);
/* A cancelled call gets no reply. An unknown id is ignored. */
void calls_cancel(struct calls *calls, const cJSON *id);
void calls_cancel_all(struct calls *calls);

/* Starts the calls that are ready, reports progress, and gives up on old questions. True if any is open. */
bool calls_advance(struct calls *calls);
/* A child was reaped, which need not be a worker. */
void calls_reaped(struct calls *calls, pid_t pid, int status);

#endif
