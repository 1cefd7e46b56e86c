#include "exec/proxy/body.h"

#include <ctype.h>
#include <stdlib.h>

static bool take_size_digit(struct body *body, char byte)
{
    if (body->part != BODY_CHUNK_SIZE || !isxdigit((unsigned char)byte) || body->left > UINT32_MAX)
        return false;
    body->left = body->left * 16 + strtoul((char[]){byte, '\0'}, NULL, 16);
    body->has_size = true;
    return true;
}

/* Only bare sizes and CRLF, with no extensions or trailers, so that no server can see another end. */
static bool take_framing(struct body *body, char byte)
{
    if (!body->after_cr) {
        body->after_cr = byte == '\r';
        return body->after_cr ? body->part != BODY_CHUNK_SIZE || body->has_size : take_size_digit(body, byte);
    }
    if (body->part == BODY_CHUNK_SIZE)
        body->part = body->left ? BODY_CHUNK : BODY_LAST_LINE;
    else
        body->part = body->part == BODY_CHUNK_END ? BODY_CHUNK_SIZE : BODY_ENDED;
    body->after_cr = body->has_size = false;
    return byte == '\n';
}

size_t body_take(struct body *body, const char *bytes, size_t length)
{
    size_t taken = 0;
    while (taken < length && body->part != BODY_ENDED) {
        if (body->part == BODY_BYTES || body->part == BODY_CHUNK) {
            const size_t run = body->left < length - taken ? (size_t)body->left : length - taken;
            taken += run;
            body->left -= run;
            if (body->left == 0)
                body->part = body->part == BODY_CHUNK ? BODY_CHUNK_END : BODY_ENDED;
        } else if (take_framing(body, bytes[taken])) {
            taken++;
        } else {
            body->part = BODY_ENDED;
        }
    }
    return taken;
}
