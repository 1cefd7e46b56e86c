#include "cli/hook/secrets.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "git/query.h"
#include "rules/pattern.h"
#include "secrets/file.h"

#include <fcntl.h>

void hook_check_read(struct check_context *context, struct secrets *secrets, const char *file)
{
    struct text text = {.arena = context->arena};
    FD_SCOPED fd = direct_open_file(file, O_RDONLY);
    secrets_refresh(secrets);
    /* Of a longer file, the start is checked. */
    if (fd < 0 || (!fd_read_all(fd, SECRET_FILE_MAX_BYTES, &text) && !text.length))
        return;
    struct text masked = {.arena = context->arena};
    masker_apply(secrets_masker(secrets), text_string(&text), text.length, true, &masked);
    if (masked.length != text.length || memcmp(text_string(&masked), text_string(&text), text.length) != 0)
        check_ask(context, "path.secret", "%s holds a secret value", quote_word(context->arena, file));
}

/* True also where clients differ on what the glob means. */
static bool filter_may_pick(struct arena *arena, const char *filter, const char *file)
{
    struct text glob = {.arena = arena};
    int depth = 0;
    for (const char *at = filter; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (strchr("! ()|\\", *at) || (*at == ',' && !depth) || (*at == '/' && depth))
            return true;
        text_add(&glob, *at == '{' ? "@(" : *at == '}' ? ")" : *at == ',' ? "|" : (char[]){*at, '\0'});
    }
    const char *name = path_name(text_string(&glob));
    return !*name || matches_extended(name, path_name(file), 0);
}

/* Wider than any client's reading of it: it ignores case and lines, and may be literal. */
static bool pattern_may_match(struct arena *arena, const char *pattern, const char *text)
{
    return strcasestr(text, pattern) ||
           pattern_match(pattern_new(arena, arena_printf(arena, ".*?(?im:%s).*", pattern)), text) != MATCH_NO;
}

static bool is_ignored(const struct check_context *context, const char *path)
{
    struct strings query = strings_split(context->arena, "check-ignore -q --", " ");
    strings_add(context->arena, &query, path);
    return git_query(context->view, context->view->workspace, &query,
                     &(struct text){.arena = context->arena});
}

void hook_check_search(struct check_context *context, struct secrets *secrets,
                       const struct hook_message *message, const char *folder)
{
    struct arena *arena = context->arena;
    secrets_refresh(secrets);
    const struct strings files = secrets_files(secrets);
    VEC_EACH (file, &files) {
        if (!path_within(*file, folder) || !file_is_secret(context->config, *file, *file) ||
            (message->filter && !filter_may_pick(arena, message->filter, *file)))
            continue;
        const char *text = secret_file_read(arena, *file, *file).text;
        if (!text || !pattern_may_match(arena, json_string(message->input, "pattern", ""), text))
            continue;
        /* A search passes over what git ignores, unless it is told to look there. */
        if (message->filter || !is_ignored(context, *file) || is_ignored(context, folder)) {
            check_deny(context, "path.secret",
                       "this search would show %s, which may hold secrets: run `grep -rn` through safesh",
                       quote_word(arena, *file));
            return;
        }
    }
}

void hook_check_input(struct check_context *context, struct secrets *secrets,
                      const struct hook_message *message)
{
    const char *text = json_print(context->arena, message->input);
    for (const char *mask = text; (mask = mask_find(mask)); mask++)
        if (masker_value(secrets_masker(secrets), mask))
            check_ask(context, "path.secret", "%.*s stands for a secret value, which would be lost",
                      MASK_BYTES, mask);
}
