#include "base/ascii.h"

#include <ctype.h>
#include <string.h>

bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

bool has_only(const char *string, const char *set)
{
    return !string[strspn(string, set)];
}

char *lower_case(struct arena *arena, const char *string)
{
    char *lower = arena_string(arena, string);
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lower;
}
