/* run/approval.h: applies the user's answers to the gate's `ask`. */
#ifndef SAFESH_RUN_APPROVAL_H
#define SAFESH_RUN_APPROVAL_H

#include "run/types.h"
#include "store/approvals.h"

/* The gate's verdict, with the user's answers applied. Changes nothing. */
MUST_CHECK bool approval_judge(struct arena *arena, const struct session *session,
                               const struct request *request, struct verdict *verdict, struct error *error);

/* Turns a verdict of `ask` into the user's answer, if there is one. Changes nothing on disk. */
MUST_CHECK bool approval_apply(struct arena *arena, struct run *run, struct error *error);
/* The same, for a request that is about to run: a one-time approval is used up. */
MUST_CHECK bool approval_use(struct arena *arena, struct run *run, struct error *error);
/* Logs a request whose verdict is `ask`, and stores it for the user to answer. */
MUST_CHECK bool approval_hold(struct arena *arena, struct run *run, struct error *error);

struct user_answer {
    enum approval_status status;
    bool everywhere;
};

MUST_CHECK bool approval_find(struct arena *arena, const char *state, const char *id, struct approval *found,
                              struct error *error);
/* Whether `asked` can take that answer. */
MUST_CHECK bool approval_check_answer(const struct approval *asked, struct user_answer answer,
                                      struct error *error);
/* Logs and stores the user's answer, which replaces any earlier one. `answered` is what it applies to. */
MUST_CHECK bool approval_answer(struct arena *arena, const char *state, const char *id,
                                struct user_answer answer, struct approval *answered, struct error *error);

#endif
