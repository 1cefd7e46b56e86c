/* validators/packages/script_token.h: the words, strings and marks of a manifest that is a program. */
#ifndef SAFESH_VALIDATORS_PACKAGES_SCRIPT_TOKEN_H
#define SAFESH_VALIDATORS_PACKAGES_SCRIPT_TOKEN_H

#include "base/arena.h"

#include <stdbool.h>

enum script_token_kind { TOKEN_WORD, TOKEN_STRING, TOKEN_MARK };

struct script_token {
    enum script_token_kind kind;
    const char *text; /* NULL after the last. */
    bool starts_line; /* Only in Python. */
};

/* `at` is neither white space nor the end. Gives what follows the token. */
const char *token_read(struct arena *arena, const char *at, struct script_token *token);
/* Whether it is a word or mark among `words`, which have spaces between them. */
bool token_is(const struct script_token *token, const char *words);
/* NULL unless it is a string. */
const char *token_string(const struct script_token *token);

#endif
