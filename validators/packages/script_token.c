#include "validators/packages/script_token.h"

#include "base/text.h"

#include <ctype.h>

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* A string ends with its line at the latest, so a stray quote hides nothing else. */
const char *token_read(struct arena *arena, const char *at, struct script_token *token)
{
    const char *end = at + 1;
    if (*at == '"' || *at == '\'' || starts_with(at, "%q<")) {
        const char close = (char)(*at == '%' ? '>' : *at);
        at += *at == '%' ? 3 : 1;
        for (end = at; *end && *end != close && *end != '\n'; end++)
            end += *end == '\\' && end[1];
        *token = (struct script_token){TOKEN_STRING, .text = arena_copy(arena, at, (size_t)(end - at))};
        return end + (*end == close);
    }
    while (is_word_byte(*at) && is_word_byte(*end))
        end++;
    *token = (struct script_token){is_word_byte(*at) ? TOKEN_WORD : TOKEN_MARK,
                                   .text = arena_copy(arena, at, (size_t)(end - at))};
    return end;
}

bool token_is(const struct script_token *token, const char *words)
{
    return token->text && token->kind != TOKEN_STRING && is_among(token->text, words);
}

const char *token_string(const struct script_token *token)
{
    return token->kind == TOKEN_STRING ? token->text : NULL;
}
