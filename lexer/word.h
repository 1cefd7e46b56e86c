/* lexer/word.h: a shell word with its quotes removed, and what the quotes meant. */
#ifndef SAFESH_LEXER_WORD_H
#define SAFESH_LEXER_WORD_H

#include "base/error.h"

#include <stddef.h>

/* Byte offsets into the line; `end` is one past the last. */
struct span {
    size_t start, end;
};

/* What a backslash precedes in a pattern, when it stands for itself. */
#define GLOB_SPECIAL "\\*?[]!^-:"

struct word {
    const char *text;    /* Never holds a NUL. A `~` that stands for the home folder is still in it. */
    const char *pattern; /* For fnmatch, quoted characters escaped; NULL unless the word is a glob. */
    /* Where in `text` a `~` stands for the home folder: at 0, or after `=` or `:` in NAME=value. */
    const size_t *tildes;
    size_t tilde_count;
    /* From this offset of `text` on, the word is one piece: it has at most one quoted part, which meets
     * unquoted text only at a slash or a glob character. A path that starts earlier is glued. */
    size_t whole_from;
    struct span span;
};

struct syntax_refusal {
    const char *code; /* `syntax.`, or `limit.` for size. */
    const char *reason;
    struct span span;
};

#endif
