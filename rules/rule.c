#include "rules/rule.h"

const struct rule_subcommand *rule_subcommand(const struct rule *rule, const char *name)
{
    for (size_t i = rule->subcommands.count; i-- > 0;)
        if (strings_contain(&rule->subcommands.items[i].names, name))
            return &rule->subcommands.items[i];
    return NULL;
}
