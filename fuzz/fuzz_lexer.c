/* On any bytes the lexer moves forward, and all that it points at lies inside its token. */
#undef NDEBUG
#include "lexer/lexer.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_word(const struct token *token)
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    struct lexer lexer = {.arena = &arena, .line = (const char *)data, .length = size};
    size_t reached = 0;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END; reached = token.span.end) {
        assert(reached <= token.span.start && token.span.start < token.span.end && token.span.end <= size);
        if (token.kind == TOKEN_WORD)
            check_word(&token);
    }
    assert(lexer.at == size);
    return 0;
}
