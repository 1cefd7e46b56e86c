#include "run/facts.h"

#include "base/quote.h"
#include "run/host.h"

#include <stdlib.h>

/* Enough to find the user's settings. With no protocol allowed, a partial clone fetches nothing. */
static struct strings query_environment(struct arena *arena)
{
    static const char *const passed[] = {"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"};
    struct strings environment = strings_split(arena, "GIT_ALLOW_PROTOCOL= GIT_OPTIONAL_LOCKS=0", " ");
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        const char *value = getenv(passed[i]);
        if (value)
            strings_add(arena, &environment, arena_printf(arena, "%s=%s", passed[i], value));
    }
    return environment;
}

static bool ask_git(const char *folder, const struct strings *arguments, struct text *output)
{
    ARENA_SCOPED(arena);
    struct strings argv = strings_split(&arena, "git --no-pager -c core.fsmonitor=false -C", " ");
    strings_add(&arena, &argv, folder);
    strings_extend(&arena, &argv, arguments);
    return host_ask(argv.items, query_environment(&arena).items, output) == 0;
}

struct facts facts_of_host(void)
{
    return (struct facts){.git = ask_git};
}

struct answer {
    const char *question;
    struct text output;
    bool worked;
};

static struct memory {
    struct arena arena;
    VEC(struct answer) answers;
} memory;

static const struct answer *recall(const char *folder, const struct strings *arguments)
{
    ARENA_SCOPED(scratch);
    const char *question = arena_printf(&scratch, "%s\n%s", folder, quote_words(&scratch, arguments));
    VEC_EACH (known, &memory.answers)
        if (equals(known->question, question))
            return known;
    struct answer answer = {.question = arena_string(&memory.arena, question), .output.arena = &memory.arena};
    answer.worked = ask_git(folder, arguments, &answer.output);
    VEC_PUSH(&memory.arena, &memory.answers, answer);
    return &memory.answers.items[memory.answers.count - 1];
}

static bool ask_git_once(const char *folder, const struct strings *arguments, struct text *output)
{
    const struct answer *answer = recall(folder, arguments);
    text_add_bytes(output, text_string(&answer->output), answer->output.length);
    return answer->worked;
}

struct facts facts_remembered(void)
{
    return (struct facts){.git = ask_git_once};
}

void facts_forget(void)
{
    arena_release(&memory.arena);
    memory = (struct memory){0};
}
