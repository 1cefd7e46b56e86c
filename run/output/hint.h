/* run/output/hint.h: tells from the end of a failed command's output whether the sandbox was the cause. */
#ifndef SAFESH_RUN_OUTPUT_HINT_H
#define SAFESH_RUN_OUTPUT_HINT_H

#include "run/output/capture.h"
#include "run/types.h"

/* One line that says why and what would work, or NULL if nothing in `output` points to the sandbox. */
const char *hint_find(struct arena *arena, const struct session *session, const struct plan *plan,
                      const char *output, size_t length);
/* The hint for a finished run, given the ends of its stdout and stderr, or NULL. */
const char *hint_for_run(struct arena *arena, const struct run *run, const struct window *out,
                         const struct window *err);
/* The last lines of both streams, or of the files in /tmp that they went to, for the report. NULL for none.
 */
const char *hint_last_lines(struct arena *arena, const struct run *run, const struct window *out,
                            const struct window *err);

#endif
