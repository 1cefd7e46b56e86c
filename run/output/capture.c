#include "run/output/capture.h"

#include <inttypes.h>
#include <sys/param.h>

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
