/* steps/script.h: reads the wider shell syntax that the grammar refuses, only so that a refusal can give
 * advice. Pure: no I/O. Nothing read here ever runs. */
#ifndef SAFESH_STEPS_SCRIPT_H
#define SAFESH_STEPS_SCRIPT_H

#include "lexer/lexer.h"

enum { SCRIPT_MAX_DEPTH = 16 };

struct script_word {
    struct token token;
    const char *source;        /* What the token's spans point into. */
    const char *bytes, *shape; /* See lexer/lexer.h. */
};

struct script_words {
    VEC_FIELDS(struct script_word);
};

struct script_redirection {
    enum token_kind kind;
    int fd;                   /* As in a token. */
    struct script_word *word; /* For a here-document, its body. */
};

enum script_node_kind {
    SCRIPT_COMMAND,  /* `words`, assignments included. */
    SCRIPT_PIPELINE, /* `parts`. */
    SCRIPT_LIST,     /* `parts`, each a pipeline. */
    SCRIPT_GROUP,    /* One part, a list. */
    SCRIPT_SUBSHELL, /* Likewise. */
    SCRIPT_JOB,      /* Likewise: what came before `&`. */
    SCRIPT_FOR,      /* Likewise. `words` has the variable, then its values. */
    SCRIPT_IF,       /* Condition and branch in turn, then perhaps an `else` branch. */
};

struct script_node {
    enum script_node_kind kind;
    enum token_kind joint; /* In a list, TOKEN_AND or TOKEN_OR if one comes before it. */
    bool negated;          /* A pipeline after `!`. */
    struct script_words words;
    VEC(struct script_redirection) redirections; /* `|&` is read as `2>&1 |`. */
    VEC(struct script_node *) parts;
};

/* A list, which borrows `source`. NULL for bad syntax, a NUL, too deep a nesting, and all that a node cannot
 * hold: `while`, `case`, functions. */
const struct script_node *script_read(struct arena *arena, const char *source, size_t length);
/* The simple command that is all of `list`, or NULL. */
const struct script_node *script_only_command(const struct script_node *list);

#endif
