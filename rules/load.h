/* rules/load.h: a YAML tree to a rule. */
#ifndef SAFESH_RULES_LOAD_H
#define SAFESH_RULES_LOAD_H

#include "config/yaml.h"
#include "rules/rule.h"

struct loader {
    struct arena *arena;
    struct error *error;
    bool (*check_exists)(const char *name);
    bool compile; /* Finds broken patterns now, rather than when they are used. */
};

/* `like` is the rule that the document's `like` key names, or NULL: the caller looks it up. */
MUST_CHECK bool load_rule(const struct loader *loader, const struct node *document, const struct rule *like,
                          struct rule *rule);

/* Adds those of a `subcommands` map. */
MUST_CHECK bool load_subcommands(const struct loader *loader, const struct node *map, struct rule *parent);

/* A built-in rule's subcommands stay text until one is named (lazy.c): parsing all of git's would take longer
 * than the rest of a call. */

/* A built-in document's closing block of subcommands, or its end. What comes before is parsed at once. */
const char *lazy_block(const char *yaml);

/* Gives `rule` the entries of that `block`. With `loader->compile` each is loaded now, and can fail. */
MUST_CHECK bool lazy_attach(const struct loader *loader, const char *yaml, const char *block,
                            size_t first_line, struct rule *rule);

#endif
