#include "validators/git_state.h"

#include <string.h>
#include <strings.h>

static bool query(const struct inquiry *inquiry, const char *folder, const char *words, struct text *output)
{
    struct strings arguments = strings_split(inquiry->arena, words, " ");
    *output = (struct text){.arena = inquiry->arena};
    return inquiry->facts && inquiry->facts->git && inquiry->facts->git(folder, &arguments, output);
}

/* Each is SCOPE, a NUL, NAME, a newline, VALUE and a NUL. A name alone means true. Of the user's global
 * settings that bear on a push, the sandbox's git is given only push.default. */
static void parse_settings(struct git_state *state, const struct text *list)
{
    const char *scope = text_string(list), *last = scope + list->length;
    while (scope < last && scope + strlen(scope) + 1 < last) {
        const char *entry = scope + strlen(scope) + 1, *end = strchrnul(entry, '\n');
        const char *name = arena_copy(state->arena, entry, (size_t)(end - entry));
        if (!equals(scope, "global") || equals(name, "push.default"))
            VEC_PUSH(state->arena, &state->settings, (struct git_variable){name, *end ? end + 1 : "true"});
        scope = entry + strlen(entry) + 1;
    }
}

/* Each line is `*` for the current branch or a space, then NAME:TARGET. */
static void parse_refs(struct git_state *state, struct text *list)
{
    char *rest = list->bytes;
    for (char *line; list->length && (line = strsep(&rest, "\n")) && *line;) {
        char *target = line + 1;
        const char *name = strsep(&target, ":");
        struct git_ref ref = {name, target && *target ? target : name};
        VEC_PUSH(state->arena, &state->refs, ref);
        if (*line == '*' && starts_with(name, GIT_BRANCHES))
            state->branch = name + strlen(GIT_BRANCHES);
    }
}

bool git_state_read(const struct inquiry *inquiry, const char *folder, struct git_state *state)
{
    *state = (struct git_state){.arena = inquiry->arena};
    struct text settings, refs;
    if (!query(inquiry, folder, "--git-dir=. config --list --show-scope -z", &settings) ||
        !query(inquiry, folder, "--git-dir=. for-each-ref --format=%(HEAD)%(refname):%(symref)", &refs))
        return false;
    parse_settings(state, &settings);
    parse_refs(state, &refs);
    return true;
}

struct strings git_values(const struct git_state *state, const char *section, const char *subsection,
                          const char *key)
{
    const char *name = subsection ? arena_printf(state->arena, "%s.%s.%s", section, subsection, key)
                                  : arena_printf(state->arena, "%s.%s", section, key);
    struct strings values = {0};
    VEC_EACH (setting, &state->settings)
        if (equals(setting->name, name))
            strings_add(state->arena, &values, setting->value);
    return values;
}

const char *git_value(const struct git_state *state, const char *section, const char *subsection,
                      const char *key)
{
    struct strings values = git_values(state, section, subsection, key);
    return values.count ? values.items[values.count - 1] : NULL;
}

bool git_is_on(const char *value)
{
    static const char *const off[] = {"", "0", "false", "no", "off"};
    for (size_t i = 0; value && i < COUNT_OF(off); i++)
        if (strcasecmp(value, off[i]) == 0)
            return false;
    return value != NULL;
}

struct strings git_named_urls(const struct git_state *state, const char *section)
{
    struct strings names = {0};
    VEC_EACH (setting, &state->settings) {
        const char *first = strchr(setting->name, '.'), *last = strrchr(setting->name, '.');
        if (first == last || first != setting->name + strlen(section))
            continue;
        if (!starts_with(setting->name, section) || !equals(last, ".url"))
            continue;
        const char *name = arena_copy(state->arena, first + 1, (size_t)(last - first - 1));
        if (!strings_contain(&names, name))
            strings_add(state->arena, &names, name);
    }
    return names;
}

bool git_abbreviates(const char *name, const char *full)
{
    static const char *const prefixes[] = {"", "refs/", GIT_TAGS, GIT_BRANCHES};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(full, prefixes[i]) && equals(full + strlen(prefixes[i]), name))
            return true;
    return false;
}
