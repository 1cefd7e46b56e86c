/* rules/rulebook.h: finds a program's rule, the user's before the built-in one, and parses no other. */
#ifndef SAFESH_RULES_RULEBOOK_H
#define SAFESH_RULES_RULEBOOK_H

#include "rules/rule.h"

/* Up to this many of the user's files are checked on opening. More are checked as they are needed. */
enum { RULEBOOK_CHECKED_FILES = 16 };

struct rulebook;

/* `folder` need not exist. Rules live as long as `arena`. */
MUST_CHECK bool rulebook_open(struct arena *arena, const char *folder, bool (*check_exists)(const char *name),
                              struct rulebook **book, struct error *error);

/* `*rule` is NULL if the program has none. False if its rule is broken. */
MUST_CHECK bool rulebook_find(struct rulebook *book, const char *program, const struct rule **rule,
                              struct error *error);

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
