/* rules/rule.h: a rule in memory. docs/reference/rules.md describes each part. */
#ifndef SAFESH_RULES_RULE_H
#define SAFESH_RULES_RULE_H

#include "base/finding.h"
#include "rules/installer.h"
#include "rules/invocation.h"
#include "rules/pattern.h"

enum syntax {
    SYNTAX_EXACT = 1 << 0,
    SYNTAX_ORDERED = 1 << 1,
    SYNTAX_WORDS = 1 << 2,
    SYNTAX_TAR = 1 << 3,
    SYNTAX_KEYED = 1 << 4,
    SYNTAX_FIND = 1 << 5,
    SYNTAX_APPENDS = 1 << 6,
    SYNTAX_NONE = 1 << 7,
    SYNTAX_MIXED = 1 << 8,
};

struct roles {
    VEC_FIELDS(enum role);
    bool repeats;
    size_t repeated; /* Which of them, if one does. */
};

struct rule_option {
    struct strings spellings;
    struct roles values; /* Empty for a flag. */
    bool optional;
};

/* What a rule says outright, or a case under its conditions. */
struct effect {
    bool decides, decides_strict;
    enum decision decision, strict;
    const char *reason, *code;
    unsigned grants;
    struct strings checks;
    const struct installer *installs; /* Or NULL. */
    struct roles operands;
};

struct rule_case {
    struct strings with, without;
    struct pattern *value, *operand, *first;
    bool counts;
    size_t count;
    struct effect effect;
};

struct rule_subcommand {
    struct strings names;
    const struct rule *rule;
};

struct rule {
    const char *file;
    size_t line;
    struct effect effect;
    unsigned syntax;
    bool local;
    /* In these two the later entry wins, so that a rule can amend the one it is like. */
    VEC(struct rule_option) options;
    VEC(struct rule_subcommand) subcommands;
    VEC(struct lazy *) lazy; /* More subcommands: see rules/lazy.c. */
    VEC(struct rule_case) cases;
    VEC(struct pattern *) assignments;
    struct strings programs;
    struct strings examples[DECISION_ALLOW + 1];
};

/* NULL if no subcommand has that name. */
const struct rule_subcommand *rule_subcommand(const struct rule *rule, const char *name);

#endif
