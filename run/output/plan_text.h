/* run/output/plan_text.h: a plan written back as one line, with nothing lost and nothing that a terminal acts
 * on. */
#ifndef SAFESH_RUN_OUTPUT_PLAN_TEXT_H
#define SAFESH_RUN_OUTPUT_PLAN_TEXT_H

#include "gate/plan.h"

const char *plan_text(struct arena *arena, const struct plan *plan);
const char *redirection_text(struct arena *arena, const struct plan_redirection *redirection);
/* Like quote_word, for bytes that may hold a NUL. */
const char *bytes_text(struct arena *arena, const char *bytes, size_t length);

#endif
