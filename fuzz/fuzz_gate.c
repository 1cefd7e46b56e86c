/* Any line gets a verdict, the strict profile never allows what the standard one refuses, and each step
 * that is offered is one the grammar accepts. */
#include "fuzz/example_gate.h"
#include "steps/internal.h"
#include "steps/script.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_steps(struct arena *arena, const struct steps *steps)
{
    assert(steps->count <= STEPS_MAX && (!steps->count || steps->items->when == WHEN_ALWAYS));
    VEC_EACH (step, steps) {
        struct command command;
        struct syntax_refusal refusal;
        assert(parse_command(arena, step->request.command, step->request.command_length, &command, &refusal));
    }
}

static bool is_readable(struct arena *arena, const char *line, size_t length)
{
    const struct text quoted = advice_quote_parentheses(arena, line, length);
    return script_read(arena, line, length) || script_read(arena, text_string(&quoted), quoted.length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const struct verdict standard = fuzz_judge(&arena, (const char *)data, size, PROFILE_STANDARD);
    const struct verdict strict = fuzz_judge(&arena, (const char *)data, size, PROFILE_STRICT);
    assert(strict.finding.decision != DECISION_ALLOW || standard.finding.decision == DECISION_ALLOW);
    assert(!standard.next.count ||
           (is_readable(&arena, (const char *)data, size) && standard.finding.decision == DECISION_DENY));
    check_steps(&arena, &standard.next);
    check_steps(&arena, &standard.next_lines);
    return 0;
}
