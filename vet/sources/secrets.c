#include "vet/sources/secrets.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const char *secret_in(struct arena *arena, const char *variable)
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

const char *secrets_removed(struct arena *arena, const struct config *config, const char *text)
{
    text = without(arena, text, secret_in(arena, config->packages.reviewer.key_env));
    return without(arena, text, secret_in(arena, config->packages.github_token_env));
}
