/* lexer/lexer.h: bytes to tokens, as bash would split them. No I/O.
 *
 * The lexer knows every shell operator and expansion, and refuses nothing. That way the parser can name
 * exactly what it rejects, and steps/ can split a rejected line into single commands.
 *
 * A word is read in two passes:
 * 1. scan.c removes the quotes and builds the word's bytes and its shape (see SHAPE_OPEN). It calls
 *    expansion.c to find where a `$x`, `$(...)` or `<(...)` ends, and escapes.c to decode `$'...'`.
 * 2. shape.c searches the shape for what the unquoted characters mean: an assignment, a `~`, a glob or,
 *    with braces.c, a brace expansion.
 *
 * Nothing is expanded here. A glob or `~` is described in struct word for the gate to expand. Anything else
 * that a shell would expand becomes a word_mark, which the parser rejects.
 */
#ifndef SAFESH_LEXER_LEXER_H
#define SAFESH_LEXER_LEXER_H

#include "base/text.h"
#include "base/vec.h"
#include "lexer/word.h"

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NEWLINE,
    TOKEN_PIPE,         /* | */
    TOKEN_PIPE_BOTH,    /* |& */
    TOKEN_AND,          /* && */
    TOKEN_OR,           /* || */
    TOKEN_SEMICOLON,    /* ; */
    TOKEN_CASE_END,     /* ;; ;& ;;& */
    TOKEN_BACKGROUND,   /* & */
    TOKEN_OPEN,         /* ( */
    TOKEN_CLOSE,        /* ) */
    TOKEN_READ,         /* < */
    TOKEN_WRITE,        /* > >| */
    TOKEN_APPEND,       /* >> */
    TOKEN_WRITE_BOTH,   /* &> */
    TOKEN_APPEND_BOTH,  /* &>> */
    TOKEN_COPY_OUTPUT,  /* >& */
    TOKEN_COPY_INPUT,   /* <& */
    TOKEN_READ_WRITE,   /* <> */
    TOKEN_STRING,       /* <<< */
    TOKEN_HEREDOC,      /* << */
    TOKEN_HEREDOC_TABS, /* <<- */
    TOKEN_KINDS,
};

/* A part of a word that is more than text, a home folder or a glob. */
enum mark_kind {
    MARK_VARIABLE,     /* $x ${x} $? */
    MARK_SUBSTITUTION, /* $(x) `x` */
    MARK_ARITHMETIC,   /* $((1)) $[1] */
    MARK_PROCESS,      /* <(x) >(x) */
    MARK_TRANSLATION,  /* The $ of $"x" */
    MARK_UNCLOSED,     /* A quote with no end, or a last backslash. */
    MARK_BAD_ESCAPE,   /* In $'...': a NUL, or no character. */
    MARK_BRACES,       /* {a,b} {1..3}. This and the next two span the whole word. */
    MARK_TILDE,        /* ~user ~+ */
    MARK_COLLATION,    /* [[.a.]] [[=a=]] [[:unknown:]] */
};

struct word_mark {
    enum mark_kind kind;
    struct span span;
    size_t at; /* An expansion stays in the word's text as it was typed, from this offset. */
    bool in_quotes;
};

enum word_form {
    FORM_PLAIN,
    FORM_ASSIGNMENT, /* NAME=value */
    FORM_APPEND,     /* NAME+=value */
    FORM_SUBSCRIPT,  /* NAME[... */
};

enum { FD_UNSTATED = -1, FD_OTHER = 3 };

struct token {
    enum token_kind kind;
    struct span span;
    int fd; /* Before a redirection: 0, 1, 2, FD_OTHER or FD_UNSTATED. The rest is for words. */
    struct word word;
    VEC(struct word_mark) marks;
    enum word_form form;
    bool quoted;      /* Any of it, so it is no keyword. */
    bool inner_tilde; /* It has an unquoted `=~` or `:~`. */
};

/* A word is read into two strings of one length. `bytes` has its characters; `shape` has the same, except
 * that each quoted one is replaced by one of these. So a search of `shape` finds only what a shell acts on.
 */
enum {
    SHAPE_OPEN = 1, /* An opening quote. It is no character of the word, but even `""` changes meanings. */
    SHAPE_QUOTED,
    SHAPE_ESCAPED,
};
#define SHAPE_MARKS "\1\2\3"

/* Start with `{.arena = arena, .line = line, .length = length}`. A reader may move `at`, as it must to pass
 * the body of a here-document. */
struct lexer {
    struct arena *arena;
    const char *line;
    size_t length, at;
    struct text bytes, shape; /* Of the word in hand. */
};

/* Skips blanks and comments. Gives TOKEN_END for ever once the line is used up. */
struct token lexer_next(struct lexer *lexer);
/* Reads all that is left as one word: the body of a here-document, which `expands` unless its delimiter is
 * quoted. */
struct token lexer_document(struct lexer *lexer, bool expands);

#endif
