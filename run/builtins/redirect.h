/* run/builtins/redirect.h: a built-in command's redirections, which no launcher opens for it. */
#ifndef SAFESH_RUN_BUILTINS_REDIRECT_H
#define SAFESH_RUN_BUILTINS_REDIRECT_H

#include "run/builtins/reply.h"

/* Points the reply's sinks where the plan says, until its arena is released. A write that fails later leaves
 * its errno in `*failure`. */
MUST_CHECK bool redirect_reply(struct reply *reply, const struct plan *plan, int *failure,
                               struct error *error);

#endif
