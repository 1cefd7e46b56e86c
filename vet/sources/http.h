/* vet/sources/http.h: HTTP requests, several at once, bounded in time, size, redirects and retries. */
#ifndef SAFESH_VET_SOURCES_HTTP_H
#define SAFESH_VET_SOURCES_HTTP_H

#include "base/text.h"
#include "base/vec.h"

#include <stdint.h>

enum { HTTP_MAX_BYTES = 16 << 20 }; /* Of a body, once decompressed. */

struct http_request {
    const char *url;
    const char *json; /* A body to POST, or NULL to GET. A POST follows no redirect. */
    /* "Name: value". A GET must keep its secret in Authorization, which no redirect takes to another server.
     */
    struct strings headers;
    uint64_t timeout; /* Seconds for each attempt. At least one is given. */
    bool slowly;      /* Leave a second between attempts. */
    bool optional;    /* The review can do without it, so a bare 429 means a minute's wait. */
};

struct http_reply {
    long status;      /* 0 unless a whole reply came. */
    const char *body; /* Terminated, and never NULL. */
    size_t length;
    const char *problem; /* NULL for status 200, else such as "HTTP 503". Never holds a header or a URL. */
    bool too_large;
    uint64_t wait; /* Seconds for which a rate limit asks for no further request. */
};

struct http_call {
    struct http_request request;
    struct http_reply reply;
};

/* A broken connection, 429 and 5xx get three attempts in all, unless Retry-After asks for a long wait. */
void http_send_all(struct arena *arena, struct http_call *const *calls, size_t count);
struct http_reply http_send(struct arena *arena, const struct http_request *request);

/* Only 404 and 410 say that there is no such thing. */
bool http_is_absent(const struct http_reply *reply);
/* Percent-encoded, to stand as one segment of a path. */
const char *http_escape(struct arena *arena, const char *segment);

#endif
