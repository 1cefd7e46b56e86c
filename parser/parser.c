#include "parser/parser.h"

#include "base/quote.h"
#include "parser/refusals.h"

#include <string.h>

struct parser {
    struct arena *arena;
    struct lexer lexer;
    size_t first_newline; /* Or the line's length. */
    struct command *command;
    struct syntax_refusal *refusal;
};

static const struct redirection_form {
    enum token_kind token;
    enum redirection_kind kind;
    int fd;
    bool both;
} FORMS[] = {
    {TOKEN_READ, REDIRECT_READ, 0, false},        {TOKEN_STRING, REDIRECT_STRING, 0, false},
    {TOKEN_WRITE, REDIRECT_WRITE, 1, false},      {TOKEN_APPEND, REDIRECT_APPEND, 1, false},
    {TOKEN_WRITE_BOTH, REDIRECT_WRITE, 1, true},  {TOKEN_APPEND_BOTH, REDIRECT_APPEND, 1, true},
    {TOKEN_COPY_OUTPUT, REDIRECT_COPY, 1, false},
};

static bool refuse(struct parser *parser, struct span span, const char *code, const char *reason)
{
    *parser->refusal = (struct syntax_refusal){code, reason, span};
    return false;
}

static bool refuse_for(struct parser *parser, struct span span, struct syntax_cause cause)
{
    return refuse(parser, span, cause.code, cause.reason);
}

/* A `literal` word is an assignment or a here-string, where braces and globs are text. */
static bool check_marks(struct parser *parser, const struct token *token, bool literal)
{
    VEC_EACH (mark, &token->marks)
        if (!literal || (mark->kind != MARK_BRACES && mark->kind != MARK_COLLATION))
            return refuse_for(parser, mark->span, cause_of_mark(mark->kind));
    return true;
}

static struct word value_of(struct arena *arena, const struct word *word, size_t skipped)
{
    size_t *tildes = arena_alloc(arena, word->tilde_count, sizeof *tildes);
    for (size_t i = 0; i < word->tilde_count; i++)
        tildes[i] = word->tildes[i] - skipped;
    return (struct word){.text = word->text + skipped,
                         .tildes = tildes,
                         .tilde_count = word->tilde_count,
                         .whole_from = word->whole_from > skipped ? word->whole_from - skipped : 0,
                         .span = {word->span.start + skipped, word->span.end}};
}

static bool parse_assignment(struct parser *parser, const struct token *token)
{
    if (token->form != FORM_ASSIGNMENT)
        return refuse(parser, token->span, "syntax.assignment",
                      "Arrays and += are not assigned. Write NAME=value with the whole value.");
    const size_t name = strcspn(token->word.text, "=");
    VEC_PUSH(parser->arena, &parser->command->assignments,
             (struct assignment){arena_copy(parser->arena, token->word.text, name),
                                 value_of(parser->arena, &token->word, name + 1)});
    return check_marks(parser, token, true);
}

static bool parse_word(struct parser *parser, const struct token *token)
{
    const bool first = parser->command->words.count == 0;
    if (first && token->form != FORM_PLAIN)
        return parse_assignment(parser, token);
    if (first && !token->quoted && equals(token->word.text, "{"))
        return refuse_for(parser, token->span, cause_of_operator(TOKEN_OPEN));
    if (first && !token->quoted && quote_is_keyword(token->word.text))
        return refuse(
            parser, token->span, "syntax.keyword",
            "Shell keywords are not run. Send one plain command, or save a script and run `bash FILE`.");
    VEC_PUSH(parser->arena, &parser->command->words, token->word);
    return check_marks(parser, token, false);
}

static bool parse_target(struct parser *parser, const struct token *sign, struct redirection *redirection)
{
    const struct token target = lexer_next(&parser->lexer);
    const bool literal = redirection->kind == REDIRECT_STRING;
    if (target.kind != TOKEN_WORD)
        return refuse(parser, sign->span, "syntax.redirection", "This redirection needs a word after it.");
    if (!check_marks(parser, &target, literal))
        return false;
    /* Versions of bash disagree on whether it is expanded there. */
    if (literal && target.inner_tilde)
        return refuse_for(parser, target.span, cause_of_mark(MARK_TILDE));
    if (redirection->kind != REDIRECT_COPY) {
        redirection->word = target.word;
        redirection->word.pattern = literal ? NULL : target.word.pattern;
        return true;
    }
    if (!equals(target.word.text, "1") && !equals(target.word.text, "2"))
        return refuse_for(parser, (struct span){sign->span.start, target.span.end},
                          cause_of_operator(sign->kind));
    redirection->source_fd = target.word.text[0] - '0';
    return true;
}

static bool parse_operator(struct parser *parser, const struct token *token)
{
    const struct redirection_form *form = NULL;
    for (size_t i = 0; i < COUNT_OF(FORMS); i++)
        if (FORMS[i].token == token->kind)
            form = &FORMS[i];
    if (!form || !(token->fd == FD_UNSTATED || token->fd == form->fd || (token->fd == 2 && form->fd == 1)))
        return refuse_for(parser, token->span, cause_of_operator(token->kind));
    struct redirection redirection = {
        .kind = form->kind, .fd = token->fd == 2 ? 2 : form->fd, .word.text = ""};
    if (!parse_target(parser, token, &redirection))
        return false;
    VEC_PUSH(parser->arena, &parser->command->redirections, redirection);
    if (form->both)
        VEC_PUSH(parser->arena, &parser->command->redirections,
                 (struct redirection){.kind = REDIRECT_COPY, .fd = 2, .source_fd = 1, .word.text = ""});
    return true;
}

static bool parse_tokens(struct parser *parser)
{
    for (;;) {
        const struct token token = lexer_next(&parser->lexer);
        if (token.kind == TOKEN_WORD ? !parse_word(parser, &token)
                                     : token.kind != TOKEN_END && !parse_operator(parser, &token))
            return false;
        /* Inside quotes, or after a backslash, a newline is no token. */
        if (parser->lexer.at > parser->first_newline)
            return refuse_for(parser, (struct span){parser->first_newline, parser->first_newline + 1},
                              cause_of_operator(TOKEN_NEWLINE));
        if (token.kind == TOKEN_END)
            return true;
    }
}

static bool check_bytes(struct parser *parser)
{
    const char *line = parser->lexer.line;
    const size_t length = parser->lexer.length;
    if (length > COMMAND_MAX_BYTES)
        return refuse(parser, (struct span){COMMAND_MAX_BYTES, length}, "limit.line",
                      "The line is longer than 128 KiB. Send long text as stdin.");
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)line[i];
        const bool line_end = byte == '\n' || (byte == '\r' && i + 1 < length && line[i + 1] == '\n');
        if ((byte >= ' ' && byte != 0x7f) || byte == '\t' || line_end)
            continue;
        return refuse(
            parser, (struct span){i, i + 1}, "syntax.control",
            byte ? arena_printf(parser->arena,
                                "The line holds a control character. Remove it, or write $'\\x%02x'.", byte)
                 : "The line holds a NUL byte, which no argument can. Remove it.");
    }
    return true;
}

static bool check_program(struct parser *parser)
{
    const struct command *command = parser->command;
    const char *reason = "There is no command.";
    if (command->assignments.count)
        reason = "Variables do not last between calls. Put NAME=value before the command that needs it.";
    else if (command->redirections.count)
        reason = "A redirection needs a command. To empty a file, write true > FILE.";
    return command->words.count ||
           refuse(parser, (struct span){0, parser->lexer.length}, "syntax.empty", reason);
}

static size_t without_final_newlines(const char *line, size_t length)
{
    while (length && line[length - 1] == '\n')
        length -= length > 1 && line[length - 2] == '\r' ? 2 : 1;
    return length;
}

bool parse_command(struct arena *arena, const char *line, size_t length, struct command *command,
                   struct syntax_refusal *refusal)
{
    length = without_final_newlines(line, length);
    const char *newline = memchr(line, '\n', length);
    struct parser parser = {.arena = arena,
                            .lexer = {.arena = arena, .line = line, .length = length},
                            .first_newline = newline ? (size_t)(newline - line) : length,
                            .command = command,
                            .refusal = refusal};
    *command = (struct command){0};
    return check_bytes(&parser) && parse_tokens(&parser) && check_program(&parser);
}
