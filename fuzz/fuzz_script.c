/* Any line is read or refused by the wider shell reader, and each step for it is one the grammar accepts. */
#undef NDEBUG
#include "fuzz/practice.h"
#include "parser/script.h"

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const bool readable = script_read(&arena, (const char *)data, size) != NULL;
    const struct verdict verdict = fuzz_judge(&arena, (const char *)data, size, PROFILE_STANDARD);
    assert(!verdict.next.count || (readable && verdict.finding.decision == DECISION_DENY));
    check_steps(&arena, &verdict.next);
    check_steps(&arena, &verdict.next_lines);
    return 0;
}
