#include "run/builds.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "data/report.h"

#include <ctype.h>

static bool has_build_word(const char *name)
{
    ARENA_SCOPED(arena);
    const struct strings words = strings_split(&arena, lower_case(&arena, name), "/_-.:");
    VEC_EACH (word, &words)
        if (is_among(*word, DATA_BUILD_WORDS))
            return true;
    return false;
}

bool builds_include(const struct strings *argv)
{
    VEC_EACH (word, argv) {
        const char *name = path_name(*word);
        /* Code on the command line is an experiment. */
        if (is_among(*word, "-c -e -p --eval") || strpbrk(*word, " \n"))
            return false;
        if (is_among(name, DATA_BUILDERS))
            return true;
        if (equals(*word, "--test"))
            return true;
        if (**word == '-' || isdigit((unsigned char)**word) || strchr(*word, '=') ||
            is_among(name, DATA_LAUNCHERS) || starts_with(name, "python3."))
            continue;
        /* test(1) is no test. */
        return (word > argv->items || strchr(*word, '/')) && has_build_word(**word == '/' ? name : *word);
    }
    return false;
}

struct strings builds_names(struct arena *arena, const struct strings *argv)
{
    struct strings words = {0}, names = {0};
    strings_add(arena, &names, "");
    VEC_EACH (word, argv) {
        if (is_among(*word, DATA_QUIET_OPTIONS) || starts_with(*word, "-j"))
            continue;
        strings_add(arena, &words, *word);
        if (is_among(path_name(*word), DATA_SUITES))
            strings_add(arena, &names, strings_join(arena, &words, "\n"));
    }
    names.items[0] = strings_join(arena, &words, "\n");
    return names;
}
