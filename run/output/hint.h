/* run/output/hint.h: what safesh takes from the end of a command's output: a hint, and lines for the report.
 */
#ifndef SAFESH_RUN_OUTPUT_HINT_H
#define SAFESH_RUN_OUTPUT_HINT_H

#include "run/output/capture.h"
#include "run/types.h"

/* The hint for a finished run, given the ends of its stdout and stderr, or NULL. */
const char *hint_for_run(struct arena *arena, const struct run *run, const struct window *out,
                         const struct window *err);
/* The last lines of both streams, or of the files in /tmp that they went to, for the report. NULL for none.
 */
const char *hint_last_lines(struct arena *arena, const struct run *run, const struct window *out,
                            const struct window *err);

#endif
