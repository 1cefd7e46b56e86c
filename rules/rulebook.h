/* rules/rulebook.h: finds a program's rule.
 *
 * A rule is a YAML document that gives each of a program's arguments a role (a path that is read, a command
 * that is run), and says what the program is granted. The user's are files named after their program. The
 * built-in ones, rules.d/, are embedded as text with an index by name. The user's rule wins.
 *
 * Parsing them all would cost more than running a command, so a rule is parsed when its program is first
 * named (load.c), a built-in subcommand when that is named (lazy.c), and a pattern when it is first matched.
 * A broken rule therefore stops just the commands that need it; `doctor` and `rules test` read every one.
 *
 * rule_match (match.c) applies a rule to an argv. options.c is the one option parser, and gives a `struct
 * invocation`, in which validators see meanings rather than spellings. Nothing here looks at the disk to
 * judge a path: that is the validators' job. */
#ifndef SAFESH_RULES_RULEBOOK_H
#define SAFESH_RULES_RULEBOOK_H

#include "rules/rule.h"

struct rulebook;

/* `folder` need not exist. Rules live as long as `arena`. */
MUST_CHECK bool rulebook_open(struct arena *arena, const char *folder, bool (*check_exists)(const char *name),
                              struct rulebook **book, struct error *error);

/* `*rule` is NULL if the program has none. False if its rule is broken. */
MUST_CHECK bool rulebook_find(struct rulebook *book, const char *program, const struct rule **rule,
                              struct error *error);

/* Parses and counts all of the user's files. */
MUST_CHECK bool rulebook_check_own(struct rulebook *book, size_t *count, struct error *error);

struct rulebook_entry {
    const char *program;
    const struct rule *rule;
};

struct rulebook_entries {
    VEC_FIELDS(struct rulebook_entry);
};

/* Every rule in force, by program, checked in full and with its examples. */
MUST_CHECK bool rulebook_all(struct rulebook *book, struct rulebook_entries *entries, struct error *error);

#endif
