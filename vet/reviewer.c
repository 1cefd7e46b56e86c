#include "vet/reviewer.h"

#include "base/memory.h"
#include "base/quote.h"
#include "data/reviewers.h"
#include "vet/prompt.h"
#include "vet/reviewer_api.h"
#include "vet/sources/secrets.h"
#include "view/user_command.h"

#include <stdlib.h>
#include <string.h>

enum { QUESTION_MAX_BYTES = 64 << 10, REASON_MAX_BYTES = 500 };

bool reviewer_is_configured(const struct config *config)
{
    return config->packages.reviewer.api != REVIEWER_NONE || config->packages.reviewer.command.count;
}

static struct opinion no_answer(struct arena *arena, const char *problem)
{
    return (struct opinion){.reason = arena_printf(arena, "the reviewer gave no answer: %s", problem)};
}

static struct opinion ask_command(struct arena *arena, const struct config *config, const char *question)
{
    static const char *const variables[] = DATA_REVIEWER_VARIABLES;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (putenv((char *)variables[i]) != 0)
            memory_exhausted();
    struct text answer = {.arena = arena};
    struct error error;
    const struct user_command command = {"packages.reviewer", &config->packages.reviewer.command,
                                         config->packages.reviewer.timeout};
    if (!user_command_run(config, command, arena_printf(arena, "%s\n\n%s", prompt_instructions, question),
                          &answer, &error))
        return no_answer(arena, error.text);
    return prompt_read_answer(arena, text_string(&answer));
}

/* The message does not name the variable, in case the key itself was written in its place. */
static struct opinion ask_api(struct arena *arena, const struct reviewer_settings *settings,
                              const char *question)
{
    const char *key = secret_in(arena, settings->key_env), *problem = "it had no time";
    if (settings->key_env && !key)
        return no_answer(arena, "its key's variable (packages.reviewer.key_env) is not set for safesh");
    struct answer answer = {.text.arena = arena};
    if (!reviewer_api_ask(settings, key, question, &answer, &problem))
        return no_answer(arena, problem);
    const struct opinion opinion = prompt_read_answer(arena, text_string(&answer.text));
    if (opinion.kind == OPINION_APPROVE && answer.failed_searches && !answer.good_searches)
        return (struct opinion){.reason = "the reviewer approves, but every web search that it tried failed"};
    return opinion;
}

struct opinion reviewer_ask(struct arena *arena, const struct config *config, const cJSON *evidence)
{
    const struct reviewer_settings *settings = &config->packages.reviewer;
    const char *question = prompt_question(arena, evidence);
    if (!reviewer_is_configured(config))
        return no_answer(arena, "none is configured");
    if (strlen(question) > QUESTION_MAX_BYTES)
        return no_answer(arena, "the evidence is over 64 KiB");
    struct opinion opinion =
        settings->command.count ? ask_command(arena, config, question) : ask_api(arena, settings, question);
    const char *reason = secrets_removed(arena, config, opinion.reason);
    opinion.reason = quote_visible(arena, arena_copy(arena, reason, strnlen(reason, REASON_MAX_BYTES)));
    if (opinion.use)
        opinion.use = secrets_removed(arena, config, opinion.use);
    return opinion;
}
