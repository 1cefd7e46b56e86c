/* What a line's tokens tell where script.c cannot read it, or no steps come of it. */
#include "base/ascii.h"
#include "base/quote.h"
#include "steps/internal.h"

#include <string.h>

static bool is_keyword(const struct token *token)
{
    return token->kind == TOKEN_WORD && !token->quoted && quote_is_keyword(token->word.text);
}

/* Not those of `f()`, `a=(1 2)`, `((1))` or the pattern `!(a)`. */
static bool opens_text(const char *line, size_t length, size_t at)
{
    size_t next = at + 1;
    while (next < length && line[next] == ' ')
        next++;
    return !is_one_of(line[at - 1], "=!@*+?") && !(next < length && is_one_of(line[next], "()"));
}

struct text advice_quote_parentheses(struct arena *arena, const char *line, size_t length)
{
    struct lexer lexer = {.arena = arena, .line = line, .length = length};
    struct text quoted = {.arena = arena};
    size_t copied = 0, open = 0;
    bool in_arguments = false, has_document = false;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        /* A here-document's body is no tokens, and must stay as it is. */
        has_document |= token.kind >= TOKEN_HEREDOC;
        if (has_document && token.kind == TOKEN_NEWLINE)
            break;
        const bool opens =
            token.kind == TOKEN_OPEN && in_arguments && opens_text(line, length, token.span.start);
        const bool closes = token.kind == TOKEN_CLOSE && open > 0;
        if (opens || closes) {
            open = opens ? open + 1 : open - 1;
            text_add_bytes(&quoted, line + copied, token.span.start - copied);
            text_add_char(&quoted, '\\');
            copied = token.span.start;
        } else if (token.kind < TOKEN_READ) {
            in_arguments = token.kind == TOKEN_WORD && (in_arguments || !is_keyword(&token));
        }
    }
    text_add_bytes(&quoted, line + copied, length - copied);
    return quoted;
}

/* A script is project code, which gets the workspace and no more. */
static const char *title_if_beyond_scripts(const struct advice_task *task, const struct strings *words)
{
    const char *line = quote_words(task->arena, words);
    struct verdict verdict;
    struct error broken;
    if (!words->count ||
        !gate_judge(task->arena, task->gate, &(struct request){line, .command_length = strlen(line)},
                    &verdict, &broken))
        return NULL;
    VEC_EACH (command, &verdict.commands) {
        const unsigned grants = command->match.grants;
        if ((grants & GRANTS_TRUSTED) || ((grants & GRANT_REGISTRY) && (grants & GRANT_TURN)) ||
            verdict.builtin.name)
            return command->match.title;
    }
    return NULL;
}

/* `budget` bounds the commands that are judged. */
static const char *search(const struct advice_task *task, const char *line, size_t length, unsigned *budget)
{
    struct lexer lexer = {.arena = task->arena, .line = line, .length = length};
    struct strings words = {0};
    const char *title = NULL;
    for (bool more = true; more && !title && *budget > 0;) {
        const struct token token = lexer_next(&lexer);
        more = token.kind != TOKEN_END;
        if (token.kind >= TOKEN_READ) {
            lexer_next(&lexer);
        } else if (token.kind != TOKEN_WORD) {
            *budget -= words.count > 0;
            title = title_if_beyond_scripts(task, &words);
            words = (struct strings){0};
        } else if (words.count || (!is_keyword(&token) && token.form == FORM_PLAIN)) {
            const char *text = token.word.text;
            if (words.count > 1 && advice_is_shell(words.items[0]) &&
                ends_with(words.items[words.count - 1], "c") && --*budget > 0)
                title = search(task, text, strlen(text), budget);
            strings_add(task->arena, &words, text);
        }
    }
    return title;
}

const char *advice_beyond_scripts(const struct advice_task *task)
{
    unsigned budget = 2 * STEPS_MAX;
    return search(task, task->request->command, task->request->command_length, &budget);
}
