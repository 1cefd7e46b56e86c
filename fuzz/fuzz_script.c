/* Any line is read or refused by the wider shell reader, and each step for it is one the grammar accepts. */
#undef NDEBUG
#include "parser/script.h"
#include "run/practice.h"

#include <assert.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct arena lasting;
static struct session session;

static void close_session(void)
{
    arena_release(&lasting);
}

static bool no_git(const char *folder, const struct strings *arguments, struct text *output)
{
    (void)folder, (void)arguments, (void)output;
    return false;
}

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
    struct error error;
    if (!session.gate.rulebook) {
        assert(practice_open(&lasting, "/nonexistent", &session, &error) && atexit(close_session) == 0);
        session.gate.facts.git = no_git;
    }
    const struct request request = {.command = (const char *)data, .command_length = size};
    const bool readable = script_read(&arena, request.command, size) != NULL;
    struct verdict verdict;
    assert(gate_judge(&arena, &session.gate, &request, &verdict, &error));
    assert(!verdict.next.count || (readable && verdict.finding.decision == DECISION_DENY));
    check_steps(&arena, &verdict.next);
    check_steps(&arena, &verdict.next_lines);
    return 0;
}
