/* gate/commands.h: judges an argv, and every command that it wraps, by rules and validators. */
#ifndef SAFESH_GATE_COMMANDS_H
#define SAFESH_GATE_COMMANDS_H

#include "rules/match.h"
#include "rules/rulebook.h"
#include "validators/context.h"

enum { WRAPPER_MAX_DEPTH = 16 };

/* One program of a request: the outermost, or one inside a wrapper. */
struct judged {
    struct rule_match match;
    bool project_code;
    size_t depth;
    const char *cwd; /* Where it works, after its own `-C`. */
};

struct judged_commands {
    VEC_FIELDS(struct judged); /* Each wrapper before what it wraps. */
};

/* Answers in `context`. False if a rule that it needs is broken. */
MUST_CHECK bool commands_judge(struct check_context *context, struct rulebook *rulebook,
                               const struct args *args, const struct strings *assignments,
                               struct judged_commands *commands, struct error *error);

/* Whether any of them changes git's folders, deletes recursively, or has `turn` in its rule. */
bool commands_take_turn(const struct judged_commands *commands);

#endif
