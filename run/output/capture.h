/* run/output/capture.h: a sink that keeps the start and the end of a stream, in fixed memory. */
#ifndef SAFESH_RUN_OUTPUT_CAPTURE_H
#define SAFESH_RUN_OUTPUT_CAPTURE_H

#include "base/text.h"
#include "exec/exec.h"
#include "run/output/window.h"

/* Small, because JSON can take six bytes for one, and printing it makes copies. */
enum { CAPTURE_PART_BYTES = 32 * 1024 };

struct capture {
    struct window start, end;
};

struct sink capture_open(struct arena *arena, struct capture *capture);
bool capture_truncated(const struct capture *capture);
/* What was kept, with a line that says so where bytes were left out. */
struct text capture_text(struct arena *arena, const struct capture *capture);

#endif
