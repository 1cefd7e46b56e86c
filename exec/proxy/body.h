/* exec/proxy/body.h: finds where the body of an HTTP request ends. */
#ifndef SAFESH_EXEC_PROXY_BODY_H
#define SAFESH_EXEC_PROXY_BODY_H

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

#endif
