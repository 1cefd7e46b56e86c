/* gate/program.h: which program a word names, and so which rule judges it. */
#ifndef SAFESH_GATE_PROGRAM_H
#define SAFESH_GATE_PROGRAM_H

#include "rules/rulebook.h"
#include "validators/context.h"

struct program {
    const struct rule *rule; /* Never NULL: project code and unknown programs have stand-ins. */
    bool project_code;       /* The agent can change what it does. */
};

/* `tool` takes a name with no rule for project code. May deny. False if the rule is broken. */
MUST_CHECK bool program_identify(struct check_context *context, struct rulebook *rulebook,
                                 const struct arg *name, bool tool, struct program *program,
                                 struct error *error);

bool program_is_unknown(const struct rule *rule);
/* What an approval of the program that `word` names in `cwd` is for: a name on PATH, or one absolute path. */
const char *program_full_name(struct arena *arena, const char *cwd, const char *word);

#endif
