#include "fuzz/example_gate.h"

#include "steps/advice.h"

#include <assert.h>
#include <stdlib.h>

static struct arena lasting;
static struct session session;

static void close_session(void)
{
    arena_release(&lasting);
}

static bool no_git(const struct view *view, const char *folder, const struct strings *arguments,
                   struct text *output)
{
    (void)view, (void)folder, (void)arguments, (void)output;
    return false;
}

struct session *fuzz_session(void)
{
    struct error error;
    if (session.gate.rulebook)
        return &session;
    const bool opened =
        example_workspace_open(&lasting, "/nonexistent", &session, &error) && atexit(close_session) == 0;
    assert(opened);
    session.gate.facts = (struct facts){.git = no_git};
    session.config.secrets.mask = true; /* As by default. */
    return &session;
}

struct verdict fuzz_judge(struct arena *arena, const char *line, size_t length, enum profile profile)
{
    struct error error;
    struct verdict verdict;
    fuzz_session()->config.profile = profile;
    const bool judged = advice_judge(
        arena, &session.gate, &(struct request){.command = line, .command_length = length}, &verdict, &error);
    assert(judged && verdict.finding.code && verdict.finding.reason);
    assert(verdict.finding.decision == DECISION_DENY || (verdict.plan.argv.count && verdict.plan.cwd));
    return verdict;
}
