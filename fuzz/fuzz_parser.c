/* An accepted line means what it means to bash, a refusal points inside the line, and any argv, once quoted,
 * is read back as it was. */
#undef NDEBUG
#include "base/quote.h"
#include "base/text.h"
#include "fuzz/bash_model.h"
#include "lexer/lexer.h"
#include "parser/parser.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char HOME[] = "/the home";

static void check_word(struct arena *arena, const char *prefix, const struct word *word,
                       struct bash_word expected)
{
    struct text text = {.arena = arena};
    size_t from = 0;
    text_add(&text, prefix);
    for (size_t i = 0; i < word->tilde_count; from = word->tildes[i++] + 1) {
        text_add_bytes(&text, word->text + from, word->tildes[i] - from);
        text_add(&text, HOME);
    }
    text_add(&text, word->text + from);
    assert(equals(text_string(&text), expected.text));
    assert(word->pattern && expected.pattern ? equals(word->pattern, expected.pattern)
                                             : word->pattern == expected.pattern);
}

static void check_redirection(struct arena *arena, const struct redirection *redirection,
                              struct bash_redirection expected)
{
    static const char *const signs[] = {[REDIRECT_READ] = "<",
                                        [REDIRECT_WRITE] = ">",
                                        [REDIRECT_APPEND] = ">>",
                                        [REDIRECT_COPY] = ">&",
                                        [REDIRECT_STRING] = "<<<"};
    assert(redirection->fd == expected.fd && equals(signs[redirection->kind], expected.sign));
    if (redirection->kind == REDIRECT_COPY)
        assert(redirection->source_fd == *expected.target.text - '0');
    else
        check_word(arena, "", &redirection->word, expected.target);
}

static void check_against_bash(struct arena *arena, const char *bytes, size_t size,
                               const struct command *command)
{
    while (size && bytes[size - 1] == '\n')
        size -= size > 1 && bytes[size - 2] == '\r' ? 2 : 1;
    struct bash_command bash;
    const bool plain = bash_read(arena, arena_copy(arena, bytes, size), HOME, &bash);
    assert(plain && !memchr(bytes, '\0', size));
    assert(bash.words.count == command->words.count && bash.assignments.count == command->assignments.count &&
           bash.redirections.count == command->redirections.count);
    for (size_t i = 0; i < bash.words.count; i++)
        check_word(arena, "", &command->words.items[i], bash.words.items[i]);
    for (size_t i = 0; i < bash.assignments.count; i++) {
        const struct assignment *assignment = &command->assignments.items[i];
        check_word(arena, arena_printf(arena, "%s=", assignment->name), &assignment->value,
                   bash.assignments.items[i]);
    }
    for (size_t i = 0; i < bash.redirections.count; i++)
        check_redirection(arena, &command->redirections.items[i], bash.redirections.items[i]);
}

static void check_spans(const struct token *token)
{
    const size_t length = strlen(token->word.text);
    assert(token->word.whole_from <= length);
    for (size_t i = 0; i < token->word.tilde_count; i++)
        assert(token->word.tildes[i] < length && token->word.text[token->word.tildes[i]] == '~');
    VEC_EACH (mark, &token->marks) {
        assert(token->span.start <= mark->span.start && mark->span.start < mark->span.end);
        assert(mark->span.end <= token->span.end && mark->at <= length);
    }
}

/* On any bytes the lexer moves forward, and all that it points at lies inside its token. */
static void check_tokens(struct arena *arena, const char *line, size_t size)
{
    struct lexer lexer = {.arena = arena, .line = line, .length = size};
    size_t reached = 0;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END; reached = token.span.end) {
        assert(reached <= token.span.start && token.span.start < token.span.end && token.span.end <= size);
        if (token.kind == TOKEN_WORD)
            check_spans(&token);
    }
    assert(lexer.at == size);
}

static void check_round_trip(struct arena *arena, const struct strings *argv)
{
    const char *line = quote_words(arena, argv);
    struct command command;
    struct syntax_refusal refusal;
    if (!parse_command(arena, line, strlen(line), &command, &refusal)) {
        assert(strlen(line) > COMMAND_MAX_BYTES);
        return;
    }
    check_against_bash(arena, line, strlen(line), &command);
    assert(command.words.count == argv->count && !command.assignments.count && !command.redirections.count);
    for (size_t i = 0; i < argv->count; i++) {
        const struct word *word = &command.words.items[i];
        assert(equals(word->text, argv->items[i]));
        assert(!word->pattern && !word->tilde_count && !word->whole_from);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    struct command command;
    struct syntax_refusal refusal;
    struct strings argv = {0};
    check_tokens(&arena, (const char *)data, size);
    if (parse_command(&arena, (const char *)data, size, &command, &refusal)) {
        check_against_bash(&arena, (const char *)data, size, &command);
        VEC_EACH (word, &command.words)
            strings_add(&arena, &argv, word->text);
    } else {
        assert(refusal.span.start <= refusal.span.end && refusal.span.end <= size && *refusal.reason);
        assert(starts_with(refusal.code, "syntax.") || starts_with(refusal.code, "limit."));
        strings_add(&arena, &argv, arena_copy(&arena, (const char *)data, size));
    }
    check_round_trip(&arena, &argv);
    return 0;
}
