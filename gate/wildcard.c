#include "gate/wildcard.h"

#include "base/utf8.h"

#include <string.h>
#include <wctype.h>

enum { STRAY_BYTE = 0x110000 }; /* Past every character, so that invalid UTF-8 equals only itself. */

static uint32_t take(const char **at)
{
    uint32_t point;
    const size_t length = utf8_decode(*at, strnlen(*at, 4), &point);
    if (!length)
        return STRAY_BYTE + (unsigned char)*(*at)++;
    *at += length;
    return point;
}

static uint32_t take_literal(const char **at)
{
    *at += (*at)[0] == '\\' && (*at)[1];
    return take(at);
}

/* Passes one character, range or class of a bracket expression. */
static bool member_matches(const char **at, uint32_t point)
{
    const char *end = strncmp(*at, "[:", 2) == 0 ? strstr(*at + 2, ":]") : NULL;
    char class[16] = {0};
    if (end && (size_t)(end - *at) < sizeof class) {
        memcpy(class, *at + 2, (size_t)(end - *at - 2));
        *at = end + 2;
        return iswctype(point, wctype(class)) != 0;
    }
    const uint32_t low = take_literal(at);
    if ((*at)[0] != '-' || !(*at)[1] || (*at)[1] == ']')
        return point == low;
    (*at)++;
    return take_literal(at) >= point && point >= low;
}

/* Passes one element of the pattern that is not a star. */
static bool element_matches(const char **pattern, uint32_t point)
{
    if (**pattern == '?') {
        (*pattern)++;
        return true;
    }
    if (**pattern == '[') {
        const bool negated = (*pattern)[1] == '!' || (*pattern)[1] == '^';
        const char *first = *pattern + 1 + negated, *at = first;
        bool found = false;
        while (*at && (*at != ']' || at == first))
            found |= member_matches(&at, point);
        if (*at) {
            *pattern = at + 1;
            return found != negated;
        }
    }
    return take_literal(pattern) == point;
}

bool wildcard_matches(const char *pattern, const char *name)
{
    if (name[0] == '.' && pattern[0] != '.')
        return false;
    /* Only the last star is ever retried, so no pattern takes exponential time. */
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (!*pattern || !element_matches(&pattern, take(&name))) {
            if (!after_star)
                return false;
            take(&retry);
            pattern = after_star;
            name = retry;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
