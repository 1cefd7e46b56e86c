/* Judges any line with the whole gate, and runs none. */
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

static void open_session(void)
{
    struct error error;
    const bool opened =
        practice_open(&lasting, "/nonexistent", &session, &error) && atexit(close_session) == 0;
    assert(opened);
    session.gate.facts.git = no_git;
}

static struct verdict judge(struct arena *arena, const uint8_t *line, size_t length, enum profile profile)
{
    struct error error;
    struct verdict verdict;
    session.config.profile = profile;
    const bool judged = gate_judge(arena, &session.gate,
                                   &(struct request){.command = (const char *)line, .command_length = length},
                                   &verdict, &error);
    assert(judged && verdict.finding.code && verdict.finding.reason);
    assert(verdict.finding.decision == DECISION_DENY || (verdict.plan.argv.count && verdict.plan.cwd));
    return verdict;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!session.gate.rulebook)
        open_session();
    ARENA_SCOPED(arena);
    const struct verdict standard = judge(&arena, data, size, PROFILE_STANDARD);
    const struct verdict strict = judge(&arena, data, size, PROFILE_STRICT);
    assert(strict.finding.decision != DECISION_ALLOW || standard.finding.decision == DECISION_ALLOW);
    return 0;
}
