/* run/output/overflow.h: a sink that keeps the start and the end of long output, and saves all of it in /tmp.
 */
#ifndef SAFESH_RUN_OUTPUT_OVERFLOW_H
#define SAFESH_RUN_OUTPUT_OVERFLOW_H

#include "exec/exec.h"
#include "run/output/capture.h"
#include "run/types.h"

enum { OVERFLOW_PART_BYTES = 12 * 1024 };

struct overflow {
    struct window start, end;
    const char *folder; /* What commands see as /tmp. */
    char name[40];      /* Of the file there. Empty until the output outgrows the windows. */
    int fd, failure;    /* `failure` is the errno that ended the saving, or 0. */
};

/* Makes no file while the output is short. Give the sink as both `out` and `err` to keep their order. */
struct sink overflow_open(struct arena *arena, struct overflow *overflow, const struct session *session);
/* Call once, after the run: it closes the file. Valid UTF-8, with a line that names the file at any gap. */
const char *overflow_text(struct arena *arena, struct overflow *overflow);

#endif
