/* base/base64.h: the encoding of RFC 4648, with padding. */
#ifndef SAFESH_BASE_BASE64_H
#define SAFESH_BASE_BASE64_H

#include "base/arena.h"

const char *base64_encode(struct arena *arena, const char *bytes, size_t length);

#endif
