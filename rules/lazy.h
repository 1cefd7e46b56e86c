/* rules/lazy.h: subcommands of a built-in rule that stay text until one is named. Parsing all of git's
 * would take longer than the rest of a call. */
#ifndef SAFESH_RULES_LAZY_H
#define SAFESH_RULES_LAZY_H

#include "rules/load.h"

/* How much of a built-in document to parse at once: all but a closing block of subcommands. */
size_t lazy_start(const char *yaml);

/* Gives `rule` the entries of that block. With `loader->compile` each is loaded now, and can fail. */
MUST_CHECK bool lazy_attach(const struct loader *loader, const char *yaml, size_t first_line,
                            struct rule *rule);

#endif
