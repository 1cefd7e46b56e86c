/* cli/hook/secrets.c: keeps a client's tools from secret values altogether, since they mask nothing. */
#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "cli/hook/hook.h"
#include "rules/pattern.h"
#include "secrets/file.h"

#include <fcntl.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 << 10 };

/* `text_only` stops at a NUL, as a search does. */
static bool holds_value(const struct masker *masker, const char *file, bool text_only)
{
    ARENA_SCOPED(arena);
    struct text unread = {.arena = &arena}, masked = {.arena = &arena};
    char block[BLOCK_BYTES];
    FD_SCOPED fd = masker_is_empty(masker) ? -1 : direct_open_file(file, O_RDONLY);
    for (bool last = fd < 0; !last; masked.length = 0) {
        const ssize_t count = read(fd, block, sizeof block);
        last = count <= 0 || (text_only && memchr(block, '\0', (size_t)count));
        text_add_bytes(&unread, block, count < 0 ? 0 : (size_t)count);
        const size_t done = masker_apply(masker, unread.bytes, unread.length, last, &masked);
        if (masked.length != done || memcmp(text_string(&masked), unread.bytes, done) != 0)
            return true;
        unread.length -= done;
        memmove(unread.bytes, unread.bytes + done, unread.length);
    }
    return false;
}

void hook_check_read(struct check_context *context, struct secrets *secrets, const char *file)
{
    secrets_refresh(secrets);
    if (holds_value(secrets_masker(secrets), file, false))
        check_ask(context, "path.secret", "%s holds a secret value", quote_word(context->arena, file));
}

/* Wider than any client's reading of it: it ignores case and lines, and may be literal. One match anywhere in
 * the file counts, since a search can show the lines around it. */
static bool pattern_may_match(const char *pattern, const char *file)
{
    ARENA_SCOPED(arena);
    struct text text = {.arena = &arena};
    FD_SCOPED fd = direct_open_file(file, O_RDONLY);
    if (fd < 0 || !fd_read_all(fd, SECRET_FILE_MAX_BYTES, &text))
        return fd >= 0;
    struct pattern *anywhere = pattern_new(&arena, arena_printf(&arena, ".*?(?im:%s).*", pattern));
    return strcasestr(text_string(&text), pattern) || pattern_match(anywhere, text_string(&text)) != MATCH_NO;
}

void hook_check_search(struct check_context *context, struct secrets *secrets,
                       const struct hook_search *search, const char *folder)
{
    secrets_refresh(secrets);
    const struct masker *masker = secrets_masker(secrets);
    const struct strings named = secrets_files(secrets);
    if (!named.count && masker_is_empty(masker))
        return;
    const struct strings files = hook_searched_files(context->arena, context->view, search, folder);
    VEC_EACH (file, &files) {
        const bool is_secret =
            strings_contain(&named, *file) && file_is_secret(context->config, *file, *file);
        if ((is_secret || (search->shows_lines && holds_value(masker, *file, true))) &&
            pattern_may_match(search->pattern, *file)) {
            check_deny(context, "path.secret",
                       "this search would show %s, which may hold secrets: run `grep -rn` through safesh",
                       quote_word(context->arena, *file));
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
