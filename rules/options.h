/* rules/options.h: the one option parser. It reads any program's arguments as that program's rule describes.
 */
#ifndef SAFESH_RULES_OPTIONS_H
#define SAFESH_RULES_OPTIONS_H

#include "rules/rule.h"

/* A command that a wrapper will run. */
struct inner {
    struct args args;
    bool tool; /* With no rule, it is project code. */
};

struct parsed_args {
    struct invocation invocation;
    VEC(const struct rule *) levels; /* The program's rule, then each subcommand's. */
    VEC(struct inner) inner;
    const struct args *args;
    const char *doubtful_option; /* If this unlisted one takes a value, another subcommand is meant. */
};

/* Finds the subcommands and options. Operands have no role yet, since that can depend on the options. */
void parse_options(struct arena *arena, const struct rule *rule, const struct args *args,
                   struct parsed_args *parsed);

/* Gives the operands their roles, and moves those that form an inner command to `inner`. */
void parse_operands(struct arena *arena, const struct roles *roles, struct parsed_args *parsed);

#endif
