/* lexer/scan.h: what the lexer's own files share. */
#ifndef SAFESH_LEXER_SCAN_H
#define SAFESH_LEXER_SCAN_H

#include "lexer/lexer.h"

/* The byte `ahead` of the current one, or NUL past the end. */
char scan_peek(const struct lexer *lexer, size_t ahead);
bool scan_sees(const struct lexer *lexer, const char *prefix);

/* Reads one word into `bytes` and `shape`, marking its expansions. */
void scan_word(struct lexer *lexer, struct token *token);
/* Passes the expansion that starts here. False if none does. */
bool scan_expansion(struct lexer *lexer, bool in_quotes, enum mark_kind *kind);
/* Adds what the inside of `$'...'` stands for. False if no argument can hold that. */
bool scan_escapes(const char *inside, struct text *out);
/* Fills in the rest of the token from `bytes` and `shape`. */
void shape_word(const struct lexer *lexer, struct token *token);
bool shape_has_braces(struct arena *arena, const char *shape, const char *text);

#endif
