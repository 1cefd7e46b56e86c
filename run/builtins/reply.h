/* run/builtins/reply.h: what a built-in command is given, and how it answers. */
#ifndef SAFESH_RUN_BUILTINS_REPLY_H
#define SAFESH_RUN_BUILTINS_REPLY_H

#include "base/json.h"
#include "exec/exec.h"
#include "run/types.h"
#include "secrets/secrets.h"

struct reply {
    struct arena *arena;
    const struct session *session;
    const struct builtin_call *call;
    struct journal journal;
    const char *cwd; /* Resolved. */
    const char *id;  /* Of this request in the audit log, or NULL if it is not logged. */
    bool for_agent;
    struct secrets *secrets;
    struct sink out, err;
};

/* One line of output, and one `safesh:` line on the other stream. Both escape control characters. */
__attribute__((format(printf, 2, 3))) void reply_line(const struct reply *reply, const char *format, ...);
__attribute__((format(printf, 2, 3))) void reply_say(const struct reply *reply, const char *format, ...);
void reply_json(const struct reply *reply, const cJSON *object);
/* Says why, and returns STATUS_BROKEN. */
int reply_failure(const struct reply *reply, const struct error *error);

/* Reads the operands as `[ID] [PATH...]`. `id` is NULL if there is none, and the paths are resolved. */
MUST_CHECK bool reply_operands(const struct reply *reply, const char **id, struct strings *paths,
                               struct error *error);
/* `path` as a later command can name it from the same folder. Not quoted. */
const char *reply_path(const struct reply *reply, const char *path);

/* Points the reply's sinks where the plan says, until its arena is released. A write that fails later leaves
 * its errno in `*failure`. */
MUST_CHECK bool reply_redirect(struct reply *reply, const struct plan *plan, int *failure,
                               struct error *error);

#endif
