#include "gate/expand.h"

#include "gate/glob.h"

#include <string.h>

static void add_escaped(struct text *text, const char *string, const char *special)
{
    for (; *string; string++) {
        if (strchr(special, *string))
            text_add_char(text, '\\');
        text_add_char(text, *string);
    }
}

/* The word's text, or its pattern, with the home folder in place of each `~` that stands for it. */
static const char *with_home(const struct check_context *context, const struct word *word, bool as_pattern)
{
    const char *at = as_pattern ? word->pattern : word->text;
    if (!word->tilde_count)
        return at;
    struct text text = {.arena = context->arena};
    for (size_t offset = 0, tilde = 0; *at; offset++) {
        const size_t length = as_pattern && *at == '\\' ? 2 : 1;
        if (tilde < word->tilde_count && word->tildes[tilde] == offset) {
            add_escaped(&text, context->config->home, as_pattern ? GLOB_SPECIAL : "");
            tilde++;
        } else {
            text_add_bytes(&text, at, length);
        }
        at += length;
    }
    return text_string(&text);
}

struct arg expand_tildes(const struct check_context *context, const struct word *word)
{
    struct arg arg = {.text = with_home(context, word, false), .whole_from = word->whole_from};
    for (size_t i = 0; i < word->tilde_count && word->tildes[i] < word->whole_from; i++)
        arg.whole_from += strlen(context->config->home) - 1;
    return arg;
}

void expand_word(struct check_context *context, const struct word *word, struct args *args)
{
    /* Once one glob has run into a limit, the others on the line are not worth their time. */
    const bool searches =
        word->pattern && !(context->finding.code && equals(context->finding.code, "limit.glob"));
    const char *pattern = searches ? with_home(context, word, true) : NULL;
    const struct strings matches = searches ? glob_paths(context, pattern) : (struct strings){0};
    if (!matches.count)
        VEC_PUSH(context->arena, args, expand_tildes(context, word));
    VEC_EACH (match, &matches)
        VEC_PUSH(context->arena, args,
                 (struct arg){
                     .text = *match, .whole_from = word->whole_from ? strlen(*match) : 0, .glob = pattern});
    /* Any one glob is within the limit, so this takes several. */
    if (matches.count && args->count > 2 * (size_t)GLOB_MAX_MATCHES)
        check_deny(context, "limit.glob",
                   "The globs have over 200,000 matches together. Narrow them, or use find.");
}
