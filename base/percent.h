/* base/percent.h: the %XX escapes of a URL. */
#ifndef SAFESH_BASE_PERCENT_H
#define SAFESH_BASE_PERCENT_H

#include "base/arena.h"

/* A % that starts no escape stays. */
const char *percent_decode(struct arena *arena, const char *bytes, size_t length);

#endif
