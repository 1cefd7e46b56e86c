/* run/output/hint.h: tells from the end of a failed command's output whether the sandbox was the cause. */
#ifndef SAFESH_RUN_OUTPUT_HINT_H
#define SAFESH_RUN_OUTPUT_HINT_H

#include "run/output/window.h"
#include "run/run.h"

/* One line that says why and what would work, or NULL if nothing in `output` points to the sandbox. */
const char *hint_find(struct arena *arena, const struct view *view, const struct plan *plan,
                      const char *output, size_t length);
/* The same for what went from `fd` to a file in /tmp, as in the steps that stand for a pipe. */
const char *hint_find_redirected(struct arena *arena, const struct view *view, const struct plan *plan,
                                 int fd);
/* What a shell would say of a program that crashed, and so said nothing itself. NULL for any other status. */
const char *hint_name_crash(struct arena *arena, int status);
/* One line that names the running jobs, if the command looked for a process or found its port taken. */
const char *hint_name_jobs(struct arena *arena, const struct run *run, const struct window *errors);

#endif
