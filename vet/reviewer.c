#include "vet/reviewer.h"

#include "base/quote.h"
#include "vet/prompt.h"
#include "vet/reviewer_api.h"
#include "vet/reviewer_command.h"

#include <stdlib.h>
#include <string.h>

enum { QUESTION_MAX_BYTES = 64 << 10, REASON_MAX_BYTES = 500 };

bool reviewer_is_configured(const struct config *config)
{
    return config->packages.reviewer.api != REVIEWER_NONE || config->packages.reviewer.command.count;
}

/* A key read from a file often brings its line ending along. NULL if there is none. */
static const char *secret_in(struct arena *arena, const char *variable)
{
    const char *value = variable ? getenv(variable) : NULL;
    const struct strings words = strings_split(arena, value ? value : "", " \t\r\n");
    return words.count ? words.items[0] : NULL;
}

static const char *without(struct arena *arena, const char *text, const char *secret)
{
    if (!secret)
        return text;
    struct text kept = {.arena = arena};
    for (const char *found; (found = strstr(text, secret)); text = found + strlen(secret))
        text_printf(&kept, "%.*s[key]", (int)(found - text), text);
    text_add(&kept, text);
    return text_string(&kept);
}

static const char *without_secrets(struct arena *arena, const struct config *config, const char *text)
{
    text = without(arena, text, secret_in(arena, config->packages.reviewer.key_env));
    return without(arena, text, secret_in(arena, config->packages.github_token_env));
}

static struct opinion no_answer(struct arena *arena, const char *problem)
{
    return (struct opinion){.reason = arena_printf(arena, "the reviewer gave no answer: %s", problem)};
}

static struct opinion ask_command(struct arena *arena, const struct config *config, const char *question)
{
    struct text answer = {.arena = arena};
    struct error error;
    if (!reviewer_command_ask(config, arena_printf(arena, "%s\n\n%s", prompt_instructions, question), &answer,
                              &error))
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
    const char *reason = without_secrets(arena, config, opinion.reason);
    opinion.reason = quote_visible(arena, arena_copy(arena, reason, strnlen(reason, REASON_MAX_BYTES)));
    if (opinion.use)
        opinion.use = without_secrets(arena, config, opinion.use);
    return opinion;
}
