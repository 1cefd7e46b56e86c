#include "run/output/window.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The spare room spreads the cost of sliding over many additions. */
static size_t capacity_for(size_t size)
{
    return size + size / 4;
}

struct window window_open(struct arena *arena, size_t size)
{
    /* Not from the arena, whose zeroing would touch pages that short output never needs. */
    char *buffer = memory_resize(NULL, capacity_for(size));
    arena_defer(arena, free, buffer);
    return (struct window){.buffer = buffer, .size = size};
}

void window_add(struct window *window, const char *bytes, size_t length)
{
    const size_t taken = MIN(length, window->size);
    if (window->used + taken > capacity_for(window->size)) {
        const size_t kept = window->size - taken;
        memmove(window->buffer, window->buffer + window->used - kept, kept);
        window->used = kept;
    }
    memcpy(window->buffer + window->used, bytes + length - taken, taken);
    window->used += taken;
    window->total += length;
}

size_t window_length(const struct window *window)
{
    return MIN(window->used, window->size);
}

const char *window_bytes(const struct window *window)
{
    return window->buffer + window->used - window_length(window);
}
