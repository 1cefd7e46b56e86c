#include "run/output/capture.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { TEE_BYTES = 8 * 1024 };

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

static bool capture_write(void *context, const char *bytes, size_t length)
{
    struct capture *capture = context;
    const size_t first = MIN(length, CAPTURE_PART_BYTES - window_length(&capture->start));
    window_add(&capture->start, bytes, first);
    window_add(&capture->end, bytes + first, length - first);
    return true;
}

struct sink capture_open(struct arena *arena, struct capture *capture)
{
    capture->start = window_open(arena, CAPTURE_PART_BYTES);
    capture->end = window_open(arena, CAPTURE_PART_BYTES);
    return (struct sink){capture_write, capture};
}

bool capture_truncated(const struct capture *capture)
{
    return capture->end.total > CAPTURE_PART_BYTES;
}

struct text capture_text(struct arena *arena, const struct capture *capture)
{
    struct text text = {.arena = arena};
    text_add_bytes(&text, window_bytes(&capture->start), window_length(&capture->start));
    if (capture_truncated(capture))
        text_printf(&text, "\n[safesh: %" PRIu64 " bytes left out]\n",
                    capture->end.total - CAPTURE_PART_BYTES);
    text_add_bytes(&text, window_bytes(&capture->end), window_length(&capture->end));
    return text;
}

static bool tee_write(void *context, const char *bytes, size_t length)
{
    struct tee *tee = context;
    window_add(&tee->end, bytes, length);
    return tee->next.write(tee->next.context, bytes, length);
}

struct sink tee_open(struct arena *arena, struct tee *tee, struct sink next)
{
    *tee = (struct tee){next, window_open(arena, TEE_BYTES)};
    return (struct sink){tee_write, tee};
}
