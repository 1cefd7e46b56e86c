/* rules/invocation.h: one program's arguments as its rule reads them: meanings, not spellings. */
#ifndef SAFESH_RULES_INVOCATION_H
#define SAFESH_RULES_INVOCATION_H

#include "base/vec.h"

/* docs/reference/rules.md says what each means. */
enum role {
    ROLE_DELETE, /* First, so that a role nobody set gets the strictest check. */
    ROLE_MOVE,
    ROLE_WRITE,
    ROLE_READ,
    ROLE_LIST,
    ROLE_UPLOAD,
    ROLE_ANY,
    ROLE_CHDIR,
    ROLE_TEXT,
    ROLE_FLAG,
    ROLE_ASSIGNMENT,
    ROLE_COMMAND,
    ROLE_TOOL,
};

/* By role, then NULL. */
extern const char *const role_names[];

/* One element of the expanded argv. */
struct arg {
    const char *text;
    size_t whole_from; /* As in struct word. */
    const char *glob;  /* The pattern that gave it, or NULL. */
    bool unseen;       /* Stands for what xargs or find will supply. */
};

struct args {
    VEC_FIELDS(struct arg);
};

/* An operand, a flag, or one value of an option. */
struct argument {
    const struct strings *option; /* Every spelling of the option. NULL for an operand. */
    const char *text;             /* The operand or value: a tail of `arg->text`. NULL for a flag. */
    const struct arg *arg;
    enum role role;
    size_t depth;      /* How many subcommands come before it. */
    bool after_dashes; /* It follows `--`. */
};

struct invocation {
    const char *program;        /* Without its folder. */
    struct strings subcommands; /* Each under the first name that the rule gives it. */
    VEC(struct argument) arguments;
    bool recursive; /* `--recursive` is given, or the program has no such option to leave out. */
};

/* Whether `argument` is the option that the rule also spells `spelling`. */
bool argument_is(const struct argument *argument, const char *spelling);
/* The same for any of `spellings`, which have spaces between them. */
bool argument_is_any(const struct argument *argument, const char *spellings);
/* The last use of that option, or NULL. */
const struct argument *invocation_option(const struct invocation *invocation, const char *spelling);
struct strings invocation_operands(struct arena *arena, const struct invocation *invocation);

#endif
