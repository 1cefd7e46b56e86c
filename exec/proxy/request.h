/* exec/proxy/request.h: reads what a client asks of the proxy. No I/O. */
#ifndef SAFESH_EXEC_PROXY_REQUEST_H
#define SAFESH_EXEC_PROXY_REQUEST_H

#include "base/error.h"
#include "base/text.h"
#include "exec/proxy/endpoint.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How much of a request's body is still to come. */
struct body {
    enum { BODY_ENDED, BODY_BYTES, BODY_CHUNK_SIZE, BODY_CHUNK, BODY_CHUNK_END, BODY_LAST_LINE } part;
    uint64_t left;
    bool has_size, after_cr;
};

/* How many of these next bytes belong to the body. It ends early where its framing is wrong. */
size_t body_take(struct body *body, const char *bytes, size_t length);

enum { PROXY_HEAD_MAX = 32 << 10 };

struct proxy_request {
    struct endpoint target; /* Always with a port. */
    bool tunnel;            /* CONNECT, which leaves the rest empty. */
    const char *method, *path, *version;
    const char *authority; /* The target as a URL has it. */
    const char *fields;    /* The header lines to pass on, each with its CRLF. */
    struct body body;
};

/* The length of the head, with its empty line, or 0 if that has not come yet. */
size_t proxy_head_length(const char *bytes, size_t length);
/* NULL, or what is wrong with the head. */
MUST_CHECK const char *proxy_request_parse(struct arena *arena, const char *head, size_t length,
                                           struct proxy_request *request);

#endif
