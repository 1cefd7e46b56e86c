/* run/output/trim.h: a request's `head` and `tail`, as a sink in front of another. */
#ifndef SAFESH_RUN_OUTPUT_TRIM_H
#define SAFESH_RUN_OUTPUT_TRIM_H

#include "exec/exec.h"
#include "run/output/capture.h"

enum { TRIM_TAIL_MAX_BYTES = 1 << 20 };

struct trim {
    struct sink next;
    uint64_t head_left, tail;
    struct window rest; /* The end of what follows the head. */
};

/* The first `head` lines pass at once. The rest is taken too, so the command never notices.
 * With both counts 0 this is `next` itself. */
struct sink trim_open(struct arena *arena, struct trim *trim, uint64_t head, uint64_t tail, struct sink next);
/* Passes on the last `tail` lines. True if they were cut to TRIM_TAIL_MAX_BYTES. */
bool trim_finish(struct trim *trim);
/* Where the last `count` lines begin, or 0 if there are no more than that. `length` is not 0. */
size_t trim_start_of_last_lines(const char *bytes, size_t length, uint64_t count);

#endif
