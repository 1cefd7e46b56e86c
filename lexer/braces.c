/* Tells the braces that bash expands, `{a,b}` and `{1..3}`, from those it leaves, `{}` and `@{1}..@{0}`. */
#include "base/ascii.h"
#include "lexer/scan.h"

#include <string.h>

enum { SAW_COMMA = 1, SAW_DOTS = 2 };

/* What follows the integer at `at`, or NULL. */
static const char *after_integer(const char *at)
{
    at += is_one_of(*at, "+-");
    const size_t digits = strspn(at, DIGITS);
    return digits ? at + digits : NULL;
}

static bool is_sequence(const char *at)
{
    const bool letters = is_one_of(*at, LETTERS);
    at = letters ? at + 1 : after_integer(at);
    if (!at || strncmp(at, "..", 2) != 0 || letters != is_one_of(at[2], LETTERS))
        return false;
    at = letters ? at + 3 : after_integer(at + 2);
    if (at && strncmp(at, "..", 2) == 0)
        at = after_integer(at + 2);
    return at && *at == '}';
}

bool shape_has_braces(struct arena *arena, const char *shape, const char *text)
{
    const char *at = strchr(shape, '{');
    if (!at)
        return false;
    /* After `..`, bash takes even a quoted comma for a list. */
    const unsigned expanding = strchr(text, ',') ? SAW_COMMA | SAW_DOTS : SAW_COMMA;
    unsigned char *seen = arena_alloc(arena, strlen(at) + 1, 1);
    for (size_t depth = 0; *at; at++) {
        if ((*at == '{' && is_sequence(at + 1)) || (*at == '}' && seen[depth] & expanding))
            return true;
        if (*at == '{')
            seen[++depth] = 0;
        else if (*at == '}' && depth > 1) /* The outermost stays open: `{a},b}` is a list. */
            depth--;
        else if (*at == ',')
            seen[depth] |= SAW_COMMA;
        else if (at[0] == '.' && at[1] == '.')
            seen[depth] |= SAW_DOTS;
    }
    return false;
}
