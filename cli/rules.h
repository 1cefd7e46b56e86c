/* cli/rules.h: the actions of `safesh rules` that have a file of their own. */
#ifndef SAFESH_CLI_RULES_H
#define SAFESH_CLI_RULES_H

#include "cli/cli.h"

/* One word is a whole line; several are an argv. */
int rules_explain(struct arena *arena, const struct options *options, const struct strings *words);

#endif
