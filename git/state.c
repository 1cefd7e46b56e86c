#include "git/state.h"

#include "base/path.h"
#include "data/git.h"
#include "git/provenance.h"

#include <string.h>
#include <strings.h>

static bool query(git_asker *ask, const struct view *view, const char *folder, const char *words,
                  struct text *output)
{
    const struct strings arguments = strings_split(output->arena, words, " ");
    return ask && ask(view, folder, &arguments, output);
}

const char *git_answer(struct arena *arena, git_asker *ask, const struct view *view, const char *folder,
                       const char *words)
{
    struct text output = {.arena = arena};
    if (!query(ask, view, folder, words, &output))
        return NULL;
    return arena_copy(arena, text_string(&output), output.length ? output.length - 1 : 0);
}

const char *git_commit_of(struct arena *arena, git_asker *ask, const struct view *view, const char *folder,
                          const char *revision)
{
    return git_answer(arena, ask, view, folder,
                      arena_printf(arena, "--git-dir=. rev-parse -q --verify --end-of-options %s", revision));
}

const char *git_tracked_commit(struct arena *arena, git_asker *ask, const struct view *view,
                               const char *folder, const char *remote, const char *ref)
{
    if (!starts_with(ref, GIT_BRANCHES))
        return NULL;
    return git_commit_of(arena, ask, view, folder,
                         arena_printf(arena, "refs/remotes/%s/%s", remote, ref + strlen(GIT_BRANCHES)));
}

/* No mount protects a nested repository's own files, but git/protection.c does. */
static bool is_guarded(struct arena *arena, const struct view *view, const char *folder, const char *file)
{
    file = path_tidy(arena, file);
    return (equals(file, path_join(arena, git_common_dir(arena, folder), "config")) ||
            equals(file, path_join(arena, folder, "config.worktree"))) &&
           provenance_trusts_settings(view, folder);
}

static const char *next_field(const char **at, const char *end)
{
    const char *field = *at;
    *at += *at < end ? strlen(field) + 1 : 0;
    return field < end ? field : "";
}

/* Each is SCOPE, a NUL, file:PATH, a NUL, NAME, a newline, VALUE and a NUL. A name alone means true. */
bool git_state_read_settings(struct git_state *state, git_asker *ask, const struct view *view,
                             const char *folder)
{
    struct text list = {.arena = state->arena};
    if (!query(ask, view, folder, "--git-dir=. config --list --show-scope --show-origin -z", &list))
        return false;
    const char *at = text_string(&list), *last = at + list.length, *known = "";
    for (bool exposed = false, is_users_own = false; at < last;) {
        const char *scope = next_field(&at, last), *origin = next_field(&at, last);
        const char *entry = next_field(&at, last), *end = strchrnul(entry, '\n');
        if (!starts_with(origin, "file:"))
            continue;
        const struct git_variable variable = {
            arena_copy(state->arena, entry, (size_t)(end - entry)), *end ? end + 1 : "true",
            .file = path_join(state->arena, folder, origin + strlen("file:"))};
        if (!equals(variable.file, known)) {
            known = variable.file;
            const enum file_writer writer = view_writer(view, known);
            exposed = writer == WRITER_ANY && !is_guarded(state->arena, view, folder, known);
            is_users_own = writer == WRITER_NONE;
        }
        if (exposed)
            continue;
        if (is_among(scope, "global system") || is_users_own)
            VEC_PUSH(state->arena, &state->global, variable);
        if (!equals(scope, "global") ||
            git_setting_among(variable.name, variable.value,
                              DATA_HARMLESS " " DATA_FROM_THE_USER " " DATA_FOR_GIT_ITSELF))
            VEC_PUSH(state->arena, &state->settings, variable);
    }
    return true;
}

/* Each line is `*` for the current branch or a space, then NAME:ID:TARGET. */
bool git_state_read_refs(struct git_state *state, git_asker *ask, const struct view *view, const char *folder)
{
    struct text list = {.arena = state->arena};
    if (!query(ask, view, folder,
               "--git-dir=. for-each-ref --format=%(HEAD)%(refname):%(objectname):%(symref) refs/heads "
               "refs/tags refs/remotes/*/HEAD",
               &list))
        return false;
    char *rest = list.bytes;
    for (char *line; list.length && (line = strsep(&rest, "\n")) && *line;) {
        char *target = line + 1;
        const char *name = strsep(&target, ":"), *id = strsep(&target, ":");
        struct git_named_ref ref = {name, id ? id : "", target && *target ? target : name};
        VEC_PUSH(state->arena, &state->refs, ref);
        if (*line == '*' && starts_with(name, GIT_BRANCHES))
            state->branch = name + strlen(GIT_BRANCHES);
    }
    return true;
}

void git_state_read_branch(struct git_state *state, git_asker *ask, const struct view *view,
                           const char *folder)
{
    const char *name = git_answer(state->arena, ask, view, folder, "--git-dir=. branch --show-current");
    state->branch = name && *name ? name : NULL;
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

const char *git_base_remote(const struct git_state *state)
{
    static const char *const preferred[] = {"upstream", "github", "origin"};
    const struct strings all = git_named_urls(state, "remote");
    VEC_EACH (name, &all)
        if (git_value(state, "remote", *name, "gh-resolved"))
            return *name;
    for (size_t i = 0; i < COUNT_OF(preferred); i++)
        if (strings_contain(&all, preferred[i]))
            return preferred[i];
    return all.count == 1 ? all.items[0] : "origin";
}

const char *git_push_url(const struct git_state *state, const char *remote)
{
    struct strings urls = git_values(state, "remote", remote, "pushurl");
    if (!urls.count)
        urls = git_values(state, "remote", remote, "url");
    return urls.count ? strings_join(state->arena, &urls, " ") : remote;
}

const char *git_default_branch(const struct git_state *state, const char *remote)
{
    const char *prefix = arena_printf(state->arena, "refs/remotes/%s/", remote);
    VEC_EACH (ref, &state->refs)
        if (starts_with(ref->name, prefix) && equals(ref->name + strlen(prefix), "HEAD") &&
            starts_with(ref->target, prefix))
            return arena_printf(state->arena, GIT_BRANCHES "%s", ref->target + strlen(prefix));
    return "";
}

const char *git_url_without_login(struct arena *arena, const char *url)
{
    struct strings urls = strings_split(arena, url, " ");
    VEC_EACH (one, &urls) {
        const char *scheme_end = strstr(*one, "://"), *login = scheme_end ? scheme_end + strlen("://") : "";
        const char *at = memrchr(login, '@', strcspn(login, "/"));
        if (at)
            *one = arena_printf(arena, "%.*s%s", (int)(login - *one), *one, at + 1);
    }
    return strings_join(arena, &urls, " ");
}

bool git_abbreviates(const char *name, const char *full)
{
    static const char *const prefixes[] = {"", "refs/", GIT_TAGS, GIT_BRANCHES};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(full, prefixes[i]) && equals(full + strlen(prefixes[i]), name))
            return true;
    return false;
}

bool git_url_is_repository(struct arena *arena, const char *url, const char *name)
{
    const struct strings parts = strings_split(arena, name, "/"), path = strings_split(arena, url, "/:@");
    if (parts.count < 2 || parts.count > path.count)
        return false;
    const char *last = path.items[path.count - 1];
    path.items[path.count - 1] =
        arena_copy(arena, last, strlen(last) - (ends_with(last, ".git") ? strlen(".git") : 0));
    for (size_t i = 1; i <= parts.count; i++)
        if (strcasecmp(parts.items[parts.count - i], path.items[path.count - i]) != 0)
            return false;
    return true;
}
