/* lexer/scan.h: what the lexer's own files share.
 * A word is read into two strings of one length. `bytes` has its characters; `shape` has the same, except
 * that each quoted one is replaced by a mark below. So a search of `shape` finds only what a shell acts on.
 */
#ifndef SAFESH_LEXER_SCAN_H
#define SAFESH_LEXER_SCAN_H

#include "lexer/lexer.h"

enum {
    SHAPE_OPEN = 1, /* An opening quote. It is no character of the word, but even `""` changes meanings. */
    SHAPE_QUOTED,
    SHAPE_ESCAPED,
};
#define SHAPE_MARKS "\1\2\3"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS DIGITS "_"

/* The byte `ahead` of the current one, or NUL past the end. */
char scan_peek(const struct lexer *lexer, size_t ahead);
bool scan_sees(const struct lexer *lexer, const char *prefix);
/* Unlike strchr, false for NUL. */
bool is_one_of(char byte, const char *set);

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
