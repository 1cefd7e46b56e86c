#include "base/ascii.h"
#include "lexer/scan.h"

#include <ctype.h>
#include <string.h>

/* Longest first. */
static const struct {
    const char *spelling;
    enum token_kind kind;
} OPERATORS[] = {
    {"&>>", TOKEN_APPEND_BOTH}, {"<<<", TOKEN_STRING},    {"<<-", TOKEN_HEREDOC_TABS},
    {";;&", TOKEN_CASE_END},    {"&&", TOKEN_AND},        {"||", TOKEN_OR},
    {"|&", TOKEN_PIPE_BOTH},    {";;", TOKEN_CASE_END},   {";&", TOKEN_CASE_END},
    {"&>", TOKEN_WRITE_BOTH},   {">>", TOKEN_APPEND},     {">|", TOKEN_WRITE},
    {">&", TOKEN_COPY_OUTPUT},  {"<&", TOKEN_COPY_INPUT}, {"<>", TOKEN_READ_WRITE},
    {"<<", TOKEN_HEREDOC},      {"|", TOKEN_PIPE},        {";", TOKEN_SEMICOLON},
    {"&", TOKEN_BACKGROUND},    {"(", TOKEN_OPEN},        {")", TOKEN_CLOSE},
    {"<", TOKEN_READ},          {">", TOKEN_WRITE},       {"\n", TOKEN_NEWLINE},
};

static void skip_blanks_and_comment(struct lexer *lexer)
{
    while (is_one_of(scan_peek(lexer, 0), " \t") || scan_sees(lexer, "\\\n"))
        lexer->at += scan_peek(lexer, 0) == '\\' ? 2 : 1;
    if (scan_sees(lexer, "#"))
        while (lexer->at < lexer->length && !scan_sees(lexer, "\n"))
            lexer->at++;
}

static bool read_operator(struct lexer *lexer, struct token *token)
{
    if (isalnum((unsigned char)scan_peek(lexer, 0)) || scan_sees(lexer, "<(") || scan_sees(lexer, ">("))
        return false;
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++) {
        if (scan_sees(lexer, OPERATORS[i].spelling)) {
            token->kind = OPERATORS[i].kind;
            lexer->at += strlen(OPERATORS[i].spelling);
            return true;
        }
    }
    return false;
}

/* The descriptor that a word names when a redirection touches it: the 2 of `2>`, or bash's `{name}>`. */
static int descriptor(const char *shape)
{
    if (shape[0] == '{' && is_one_of(shape[1], LETTERS "_") && ends_with(shape, "}"))
        return FD_OTHER;
    if (shape[strspn(shape, DIGITS)])
        return FD_UNSTATED;
    return is_one_of(shape[0], "012") && !shape[1] ? shape[0] - '0' : FD_OTHER;
}

static void read_word(struct lexer *lexer, struct token *token)
{
    scan_word(lexer, token);
    if (is_one_of(scan_peek(lexer, 0), "<>"))
        token->fd = descriptor(text_string(&lexer->shape));
    if (token->fd != FD_UNSTATED && read_operator(lexer, token))
        return;
    token->kind = TOKEN_WORD;
    token->word.span = (struct span){token->span.start, lexer->at};
    shape_word(lexer, token);
}

struct token lexer_next(struct lexer *lexer)
{
    skip_blanks_and_comment(lexer);
    struct token token = {.span.start = lexer->at, .fd = FD_UNSTATED};
    if (lexer->at < lexer->length && !read_operator(lexer, &token))
        read_word(lexer, &token);
    token.span.end = lexer->at;
    return token;
}
