/* rules/embedded.h: rules.d as the build embeds it, indexed so that only the needed rule is parsed. */
#ifndef SAFESH_RULES_EMBEDDED_H
#define SAFESH_RULES_EMBEDDED_H

/* Offsets into builtin_text, not pointers: the loader would have to relocate those at every start. */
struct builtin_rule {
    unsigned name; /* A program, or an fnmatch pattern for several. */
    unsigned file, line;
    unsigned yaml;     /* The document, up to its examples. */
    unsigned examples; /* The rest of it. */
};

extern const char builtin_text[];
extern const struct builtin_rule builtin_rules[];
/* The plain names come first, sorted, and then the patterns. */
extern const unsigned builtin_name_count, builtin_rule_count;

#endif
