/* rules/match.h: what a rule says about one argv: each argument's role, the decision, the grants. */
#ifndef SAFESH_RULES_MATCH_H
#define SAFESH_RULES_MATCH_H

#include "config/config.h"
#include "rules/options.h"

struct rule_match {
    const struct rule *rule;
    struct parsed_args parsed;
    const char *title; /* The program and its subcommands. */
    struct finding finding;
    unsigned grants;
    struct strings checks;
    VEC(const struct installer *) installers; /* Those of `installs`. */
};

/* `args` is not empty, and must outlive the match. */
void rule_match(struct arena *arena, const struct rule *rule, const struct args *args, enum profile profile,
                struct rule_match *match);

/* Whether `assignment` may precede the program when it holds a trusted grant. */
bool rule_accepts(const struct rule_match *match, const char *assignment);

#endif
