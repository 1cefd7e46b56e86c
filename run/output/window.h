/* run/output/window.h: the last bytes of a stream, in fixed memory. */
#ifndef SAFESH_RUN_OUTPUT_WINDOW_H
#define SAFESH_RUN_OUTPUT_WINDOW_H

#include "base/arena.h"

#include <stdint.h>

struct window {
    char *buffer;
    size_t size, used;
    uint64_t total; /* Bytes ever added. */
};

/* Keeps the last `size` bytes. */
struct window window_open(struct arena *arena, size_t size);
void window_add(struct window *window, const char *bytes, size_t length);
size_t window_length(const struct window *window);
const char *window_bytes(const struct window *window);

#endif
