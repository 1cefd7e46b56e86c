/* run/output/capture.h: keeps parts of an output stream, in fixed memory. */
#ifndef SAFESH_RUN_OUTPUT_CAPTURE_H
#define SAFESH_RUN_OUTPUT_CAPTURE_H

#include "base/text.h"
#include "exec/exec.h"

/* The last bytes of a stream. */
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

/* Small, because JSON can take six bytes for one, and printing it makes copies. */
enum { CAPTURE_PART_BYTES = 32 * 1024 };

/* A sink that keeps the start and the end of a stream. */
struct capture {
    struct window start, end;
};

struct sink capture_open(struct arena *arena, struct capture *capture);
bool capture_truncated(const struct capture *capture);
/* What was kept, with a line that says so where bytes were left out. */
struct text capture_text(struct arena *arena, const struct capture *capture);

/* A sink that passes everything on to `next`, and keeps the end. */
struct tee {
    struct sink next;
    struct window end;
};

struct sink tee_open(struct arena *arena, struct tee *tee, struct sink next);

#endif
