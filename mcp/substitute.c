#include "mcp/substitute.h"

#include <string.h>

static const char *with_crlf(struct arena *arena, const char *string)
{
    struct text text = {.arena = arena};
    for (const char *at = string; *at; at++) {
        if (*at == '\n' && (at == string || at[-1] != '\r'))
            text_add_char(&text, '\r');
        text_add_char(&text, *at);
    }
    return text_string(&text);
}

static bool only_has_crlf(struct arena *arena, const char *content)
{
    return strstr(content, "\r\n") && equals(with_crlf(arena, content), content);
}

static size_t line_of(const char *content, const char *place)
{
    size_t line = 1;
    for (; content < place; content++)
        line += *content == '\n';
    return line;
}

bool substitute(struct arena *arena, const char *content, const char *old, const char *new,
                struct substitution *made, struct error *error)
{
    if (!*old)
        return fail(error, "`old` is empty; use `write` to give a whole file");
    if (equals(old, new))
        return fail(error, "`old` and `new` are the same");
    if (only_has_crlf(arena, content) || !strstr(content, old)) {
        old = with_crlf(arena, old);
        new = with_crlf(arena, new);
    }
    const char *found = strstr(content, old);
    if (!found)
        return fail(error, "`old` is not in it; read the file and copy the text exactly, spaces included");
    made->line = line_of(content, found);
    const char *again = strstr(found + 1, old);
    if (again)
        return fail(
            error,
            "`old` is in it more than once, first at lines %zu and %zu; include more of the text around it",
            made->line, line_of(content, again));
    made->text = arena_printf(arena, "%.*s%s%s", (int)(found - content), content, new, found + strlen(old));
    return true;
}
