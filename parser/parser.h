/* parser/parser.h: one line to one simple command. No I/O and no expansion.
 *
 *     command = {NAME=value | redirection} word {word | redirection}
 *
 * That is the whole grammar, in every profile and mode. Pipes, lists, groups, keywords, here-documents and
 * every expansion but `~` and globs are rejected; refusals.c has the code and the advice for each.
 *
 * What is accepted means the same to bash, so the argv that the gate judges is the one that the author of
 * the line intended. Where versions of bash disagree, the line is rejected. No shell ever sees the line: the
 * words go to execve as they are.
 */
#ifndef SAFESH_PARSER_PARSER_H
#define SAFESH_PARSER_PARSER_H

#include "base/vec.h"
#include "lexer/word.h"

enum { COMMAND_MAX_BYTES = 128 * 1024 };

struct assignment {
    const char *name;
    struct word value;
};

/* `&> f` is parsed as `> f 2>&1`. */
enum redirection_kind { REDIRECT_READ, REDIRECT_WRITE, REDIRECT_APPEND, REDIRECT_COPY, REDIRECT_STRING };

struct redirection {
    enum redirection_kind kind;
    int fd;           /* 0, 1 or 2. */
    int source_fd;    /* REDIRECT_COPY: the 1 of `2>&1`. */
    struct word word; /* The file, or the text of `<<<` without its newline. */
};

struct command {
    VEC(struct assignment) assignments;
    VEC(struct word) words; /* Never empty. */
    VEC(struct redirection) redirections;
};

/* Borrows `line`. On false, `*refusal` says what was refused and where. */
MUST_CHECK bool parse_command(struct arena *arena, const char *line, size_t length, struct command *command,
                              struct syntax_refusal *refusal);

#endif
