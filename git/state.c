#include "git/state.h"

#include "base/path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

static bool query(git_asker *ask, const struct view *view, const char *folder, const char *words,
                  struct text *output)
{
    const struct strings arguments = strings_split(output->arena, words, " ");
    return ask && ask(view, folder, &arguments, output);
}

static const char *next_field(const char **at, const char *end)
{
    const char *field = *at;
    *at += *at < end ? strlen(field) + 1 : 0;
    return field < end ? field : "";
}

/* Each is SCOPE, a NUL, file:PATH, a NUL, NAME, a newline, VALUE and a NUL. A name alone means true. Of the
 * user's global settings that bear on a push, the sandbox's git is given only push.default. */
bool git_state_read_settings(struct git_state *state, git_asker *ask, const struct view *view,
                             const char *folder)
{
    struct text list = {.arena = state->arena};
    if (!query(ask, view, folder, "--git-dir=. config --list --show-scope --show-origin -z", &list))
        return false;
    const char *at = text_string(&list), *last = at + list.length, *known = "";
    for (bool exposed = false; at < last;) {
        const char *scope = next_field(&at, last), *origin = next_field(&at, last);
        const char *entry = next_field(&at, last), *end = strchrnul(entry, '\n');
        if (!starts_with(origin, "file:"))
            continue;
        const struct git_variable variable = {arena_copy(state->arena, entry, (size_t)(end - entry)),
                                              *end ? end + 1 : "true",
                                              path_join(state->arena, folder, origin + strlen("file:"))};
        exposed = equals(variable.file, known) ? exposed : view_writer(view, variable.file) == WRITER_ANY;
        known = variable.file;
        if (exposed)
            continue;
        if (equals(scope, "global") || equals(scope, "system"))
            VEC_PUSH(state->arena, &state->global, variable);
        if (!equals(scope, "global") || equals(variable.name, "push.default"))
            VEC_PUSH(state->arena, &state->settings, variable);
    }
    return true;
}

/* Each line is `*` for the current branch or a space, then NAME:TARGET. */
bool git_state_read_refs(struct git_state *state, git_asker *ask, const struct view *view, const char *folder)
{
    struct text list = {.arena = state->arena};
    if (!query(ask, view, folder, "--git-dir=. for-each-ref --format=%(HEAD)%(refname):%(symref)", &list))
        return false;
    char *rest = list.bytes;
    for (char *line; list.length && (line = strsep(&rest, "\n")) && *line;) {
        char *target = line + 1;
        const char *name = strsep(&target, ":");
        struct git_ref ref = {name, target && *target ? target : name};
        VEC_PUSH(state->arena, &state->refs, ref);
        if (*line == '*' && starts_with(name, GIT_BRANCHES))
            state->branch = name + strlen(GIT_BRANCHES);
    }
    return true;
}

void git_state_read_branch(struct git_state *state, git_asker *ask, const struct view *view,
                           const char *folder)
{
    struct text name = {.arena = state->arena};
    if (query(ask, view, folder, "--git-dir=. branch --show-current", &name) && name.length > 1)
        state->branch = arena_copy(state->arena, name.bytes, name.length - 1);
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

bool git_setting_among(const char *name, const char *value, const char *patterns)
{
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        /* Every command's start compares the user's settings, and few get past the first letter. */
        if (tolower((unsigned char)*patterns) != tolower((unsigned char)*name))
            continue;
        ARENA_SCOPED(arena);
        char *only = arena_copy(&arena, patterns, length);
        const char *pattern = strsep(&only, "=");
        if (fnmatch(pattern, name, FNM_CASEFOLD) == 0 && (!only || (value && equals(only, value))))
            return true;
    }
    return false;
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

const char *git_default_remote(const struct git_state *state, bool pushes)
{
    const char *remote = NULL;
    if (pushes && state->branch)
        remote = git_value(state, "branch", state->branch, "pushremote");
    if (pushes && !remote)
        remote = git_value(state, "remote", NULL, "pushdefault");
    if (!remote && state->branch)
        remote = git_value(state, "branch", state->branch, "remote");
    const struct strings all = git_named_urls(state, "remote");
    return remote ? remote : all.count == 1 ? all.items[0] : "origin";
}

bool git_abbreviates(const char *name, const char *full)
{
    static const char *const prefixes[] = {"", "refs/", GIT_TAGS, GIT_BRANCHES};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(full, prefixes[i]) && equals(full + strlen(prefixes[i]), name))
            return true;
    return false;
}
