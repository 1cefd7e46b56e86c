/* run/approval.h: brings the user's answers to bear on the gate's `ask`. */
#ifndef SAFESH_RUN_APPROVAL_H
#define SAFESH_RUN_APPROVAL_H

#include "run/types.h"
#include "store/approvals.h"

/* The gate's verdict, with the user's answers applied. Changes nothing. */
MUST_CHECK bool approval_judge(struct arena *arena, const struct session *session,
                               const struct request *request, struct verdict *verdict, struct error *error);
/* The same, with what the run's own reviews allow. */
MUST_CHECK bool approval_judge_run(struct arena *arena, const struct run *run, struct verdict *verdict,
                                   struct error *error);

/* For a run whose verdict is `ask`. Applies the answers, and uses up a one-time approval. If it is still
 * `ask`, logs the request and holds it for the user. */
MUST_CHECK bool approval_claim(struct arena *arena, struct run *run, struct error *error);

/* The requests that wait for an answer, oldest first. */
MUST_CHECK bool approval_pending(struct arena *arena, const char *state, struct approvals *pending,
                                 struct error *error);
/* Logs and stores the user's answer, which replaces any earlier one. `answered` is what it applies to. */
MUST_CHECK bool approval_answer(struct arena *arena, const char *state, const char *id,
                                enum approval_status answer, struct approval *answered, struct error *error);

#endif
