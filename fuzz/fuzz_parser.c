/* A refusal points inside the line, and any argv, once quoted, is read back as it was. */
#undef NDEBUG
#include "base/quote.h"
#include "base/text.h"
#include "parser/parser.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(struct arena *arena, const struct strings *argv)
{
    const char *line = quote_words(arena, argv);
    struct command command;
    struct syntax_refusal refusal;
    if (!parse_command(arena, line, strlen(line), &command, &refusal)) {
        assert(strlen(line) > COMMAND_MAX_BYTES);
        return;
    }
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
    if (parse_command(&arena, (const char *)data, size, &command, &refusal)) {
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
