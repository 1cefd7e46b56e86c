/* gate/builtin.h: the commands of safesh's own that an agent may send, which run in safesh itself. */
#ifndef SAFESH_GATE_BUILTIN_H
#define SAFESH_GATE_BUILTIN_H

#include "gate/commands.h"
#include "gate/plan.h"
#include "gate/request.h"
#include "view/access.h"

struct builtin_call {
    const char *name; /* NULL if the request is for a program. */
    struct strings operands;
    size_t after_dashes; /* How many of the operands follow `--`. */
    const char *since;
    const char *match, *port; /* What `wait` waits for, */
    uint64_t timeout;         /* and for how many seconds. Or 0. */
    struct access access;     /* What `request` asks for. */
    const char *why;
    uint64_t count; /* -n, or 0. */
    uint64_t tail;  /* Lines of a job's output, or 0. */
    bool json, all, diff, stat, dry_run;
    /* The gate never sets these. */
    bool force, colour;
    enum { OUTPUT_PIPE, OUTPUT_TERMINAL, OUTPUT_FILE } output; /* What the user's stdout is. */
    uint64_t older_than;                                       /* Seconds, or 0. */
};

/* Fills `call` if the command is `safesh`, and denies whatever a call cannot carry. */
void builtin_judge(struct check_context *context, const struct judged_commands *commands,
                   const struct plan *plan, struct builtin_call *call);

/* The request that `safesh --background [--timeout N] -c COMMAND` stands for, or else `request` itself. It is
 * only another spelling: the result has still to be judged. */
const struct request *builtin_unwrap_job(struct arena *arena, const struct request *request);
/* That spelling of `command`. */
const char *builtin_wrap_job(struct arena *arena, const char *command);
/* The ID of a plain `safesh continue ID [--json]`, or NULL. */
const char *builtin_unwrap_continue(struct arena *arena, const struct request *request, bool *json);

#endif
