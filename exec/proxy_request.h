/* exec/proxy_request.h: reads what a client asks of the proxy. No I/O. */
#ifndef SAFESH_PROXY_REQUEST_H
#define SAFESH_PROXY_REQUEST_H

#include "base/error.h"
#include "base/text.h"

enum { PROXY_HEAD_MAX = 32 << 10, PROXY_NAME_MAX = 253, PORT_HTTP = 80, PORT_HTTPS = 443 };

/* Each host has one spelling: lower case, no final dot, no brackets, and an address as inet_ntop writes it.
 */
struct endpoint {
    char name[PROXY_NAME_MAX + 1];
    uint16_t port; /* Zero if none was given. */
};

/* Takes NAME, NAME:PORT, [ADDRESS] or [ADDRESS]:PORT. */
MUST_CHECK bool endpoint_parse(const char *text, struct endpoint *endpoint);
const char *endpoint_print(struct arena *arena, const struct endpoint *endpoint);

/* How much of a request's body is still to come. */
struct body {
    enum { BODY_ENDED, BODY_BYTES, BODY_CHUNK_SIZE, BODY_CHUNK, BODY_CHUNK_END, BODY_LAST_LINE } part;
    uint64_t left;
    bool has_size, after_cr;
};

/* How many of these next bytes belong to the body. It ends early where its framing is wrong. */
size_t body_take(struct body *body, const char *bytes, size_t length);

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
