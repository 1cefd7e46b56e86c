/* gate/expand.h: `~` and globs, expanded as bash would in the sandbox's view. */
#ifndef SAFESH_GATE_EXPAND_H
#define SAFESH_GATE_EXPAND_H

#include "lexer/word.h"
#include "rules/invocation.h"
#include "validators/context.h"

/* The word with each `~` replaced by the user's home folder, and no glob expanded. */
struct arg expand_tildes(const struct check_context *context, const struct word *word);

/* Adds the word's sorted matches to `args`, or the word itself if it has none. May deny. */
void expand_word(struct check_context *context, const struct word *word, struct args *args);

#endif
