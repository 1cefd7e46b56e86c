/* run/hint.h: tells from the end of a failed command's output whether the sandbox was the cause. */
#ifndef SAFESH_HINT_H
#define SAFESH_HINT_H

#include "gate/plan.h"
#include "validators/view.h"

/* One line that says why and what would work, or NULL if nothing in `output` points to the sandbox. */
const char *hint_find(struct arena *arena, const struct view *view, const struct plan *plan,
                      const char *output, size_t length);

#endif
