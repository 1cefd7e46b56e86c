#include "view/patterns.h"

#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

static bool matches(const char *pattern, const char *path)
{
    /* Most patterns fail on their last letter, which is much cheaper to see than to ask fnmatch. */
    const char *last = *pattern ? strchr(pattern, '\0') - 1 : pattern;
    if (isalnum((unsigned char)*last) && !ends_with(path, last))
        return false;
    if (!strchr(pattern, '/'))
        return fnmatch(pattern, path_name(path), 0) == 0;
    if (pattern[0] == '/')
        return fnmatch(pattern, path, 0) == 0;
    for (const char *slash = path; slash; slash = strchr(slash + 1, '/'))
        if (fnmatch(pattern, slash + 1, 0) == 0)
            return true;
    return false;
}

bool patterns_match(const struct strings *patterns, const char *path)
{
    for (size_t i = patterns->count; i-- > 0;) {
        const char *pattern = patterns->items[i];
        const bool exempts = pattern[0] == '!';
        if (matches(exempts ? pattern + 1 : pattern, path))
            return !exempts;
    }
    return false;
}
