#include "run/output/plan_text.h"

#include "base/quote.h"
#include "base/text.h"

#include <string.h>

const char *redirection_text(struct arena *arena, const struct plan_redirection *redirection)
{
    static const struct {
        const char *sign;
        int usual_fd;
    } kinds[] = {[REDIRECT_READ] = {"<", 0},
                 [REDIRECT_WRITE] = {">", 1},
                 [REDIRECT_APPEND] = {">>", 1},
                 [REDIRECT_COPY] = {">&", 1},
                 [REDIRECT_STRING] = {"<<<", 0}};
    const char *sign = kinds[redirection->kind].sign;
    if (redirection->fd != kinds[redirection->kind].usual_fd)
        sign = arena_printf(arena, "%d%s", redirection->fd, sign);
    if (redirection->kind == REDIRECT_COPY)
        return arena_printf(arena, "%s%d", sign, redirection->source_fd);
    return arena_printf(arena, "%s %s", sign, quote_word(arena, redirection->text));
}

const char *plan_text(struct arena *arena, const struct plan *plan)
{
    struct text line = {.arena = arena};
    VEC_EACH (assignment, &plan->assignments) {
        const size_t name_length = strcspn(*assignment, "=");
        text_printf(&line, "%.*s=%s ", (int)name_length, *assignment,
                    quote_word(arena, *assignment + name_length + 1));
    }
    text_add(&line, quote_words(arena, &plan->argv));
    VEC_EACH (redirection, &plan->redirections)
        text_printf(&line, " %s", redirection_text(arena, redirection));
    return text_string(&line);
}

const char *bytes_text(struct arena *arena, const char *bytes, size_t length)
{
    struct text spelled = {.arena = arena};
    const char *copy = arena_copy(arena, bytes, length);
    for (const char *part = copy; part <= copy + length; part += strlen(part) + 1)
        text_printf(&spelled, "%s%s", part == copy ? "" : "\\0", quote_word(arena, part));
    return text_string(&spelled);
}
