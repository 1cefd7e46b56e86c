#include "gate/expand.h"

#include "base/folder.h"
#include "base/quote.h"
#include "gate/wildcard.h"
#include "view/resolve.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum { GLOB_MAX_MATCHES = 100000, GLOB_MAX_VISITS = 1000000 };

struct glob_search {
    struct check_context *context;
    const char *pattern;
    struct strings matches;
    size_t visits;
    bool refused;
};

struct glob_folder {
    const char *typed; /* As it starts a match: empty, or ending in a slash. */
    struct resolved resolved;
    bool matched; /* A wildcard led here. */
    bool climbed; /* A `..` has come since the last wildcard. */
};

struct glob_entry {
    const char *name;
    unsigned char type;
};

struct glob_entries {
    VEC_FIELDS(struct glob_entry);
};

static void walk(struct glob_search *search, const struct glob_folder *folder, const char *pattern);

static void refuse(struct glob_search *search, const char *code, const char *why)
{
    struct check_context *context = search->context;
    check_deny(context, code, "The glob %.200s %s", quote_visible(context->arena, search->pattern), why);
    search->refused = true;
}

/* False once the search must stop. */
static bool visit(struct glob_search *search)
{
    if (!search->refused && ++search->visits > GLOB_MAX_VISITS)
        refuse(search, "limit.glob", "searches over 1,000,000 names. Narrow it, or use find.");
    return !search->refused;
}

static void add_match(struct glob_search *search, const char *folder, const char *name)
{
    struct arena *arena = search->context->arena;
    if (search->matches.count < GLOB_MAX_MATCHES)
        strings_add(arena, &search->matches, arena_printf(arena, "%s%s", folder, name));
    else if (!search->refused)
        refuse(search, "limit.glob", "has over 100,000 matches. Narrow it, name the folder, or use find.");
}

static bool checks_paths(const struct glob_search *search)
{
    return search->context->config->profile != PROFILE_CONTAINER;
}

/* The host's /proc and /dev are not the sandbox's. */
static bool is_listable(const struct resolved *resolved)
{
    return resolved->region->place != PLACE_OUTSIDE && resolved->region->place != PLACE_KERNEL;
}

static struct glob_entries list(struct glob_search *search, struct arena *arena,
                                const struct glob_folder *folder)
{
    struct glob_entries entries = {0};
    if (!is_listable(&folder->resolved)) {
        /* A link that a wildcard only came across dangles in the sandbox, and so matches nothing. */
        if (checks_paths(search) && (!folder->matched || folder->climbed))
            refuse(search, "path.outside",
                   "would list a folder outside the workspace. Narrow it, or quote it if it is text.");
        return entries;
    }
    DIR *stream = folder_open(folder->resolved.host);
    if (!stream)
        return entries;
    for (const struct dirent *entry; (entry = readdir(stream)) && visit(search);)
        if (!equals(entry->d_name, ".") && !equals(entry->d_name, ".."))
            VEC_PUSH(arena, &entries, (struct glob_entry){arena_string(arena, entry->d_name), entry->d_type});
    closedir(stream);
    return entries;
}

static bool exists(struct glob_search *search, struct arena *arena, const struct glob_folder *folder,
                   const char *name, enum last_link last, struct resolved *out)
{
    return visit(search) && strlen(folder->typed) + strlen(name) < PATH_MAX &&
           resolve_path(arena, search->context->view, folder->resolved.path, name, last, out) == RESOLVE_OK &&
           out->mode;
}

static bool enter(struct glob_search *search, struct arena *arena, const struct glob_folder *folder,
                  const struct glob_entry *entry, enum last_link last, struct glob_folder *inner)
{
    if (entry->type == DT_REG || !exists(search, arena, folder, entry->name, last, &inner->resolved))
        return false;
    inner->typed = arena_printf(arena, "%s%s/", folder->typed, entry->name);
    inner->matched = true;
    inner->climbed = false;
    return S_ISDIR(inner->resolved.mode);
}

/* `rest` is what follows the part that `entry` matched: nothing, or a slash and more. */
static void follow(struct glob_search *search, const struct glob_folder *folder,
                   const struct glob_entry *entry, const char *rest)
{
    ARENA_SCOPED(scratch);
    struct glob_folder inner;
    if (!*rest)
        add_match(search, folder->typed, entry->name);
    else if (enter(search, &scratch, folder, entry, LAST_LINK_FOLLOW, &inner))
        walk(search, &inner, rest + strspn(rest, "/"));
}

/* `**`, which never leads through a symlink or into a hidden folder. */
static void descend(struct glob_search *search, const struct glob_folder *folder, const char *rest)
{
    ARENA_SCOPED(scratch);
    const char *below = rest + strspn(rest, "/");
    if (*below)
        walk(search, &(struct glob_folder){folder->typed, folder->resolved, .matched = true}, below);
    const struct glob_entries entries = list(search, &scratch, folder);
    VEC_EACH (entry, &entries) {
        struct glob_folder inner;
        if (entry->name[0] == '.')
            continue;
        if (!*below)
            follow(search, folder, entry, rest);
        if (enter(search, &scratch, folder, entry, LAST_LINK_KEEP, &inner) && is_listable(&inner.resolved))
            descend(search, &inner, rest);
    }
}

static bool starts_with_part(const char *pattern, const char *part)
{
    return starts_with(pattern, part) && strcspn(pattern, "/") == strlen(part);
}

static void walk_globstar(struct glob_search *search, const struct glob_folder *folder, const char *rest)
{
    bool repeated = false;
    for (; starts_with_part(rest + strspn(rest, "/"), "**"); repeated = true)
        rest += strspn(rest, "/") + 2;
    /* A last `**` matches its own folder too. bash keeps that one's slash only where no wildcard came first.
     */
    if (*folder->typed && !rest[strspn(rest, "/")]) {
        const bool bare = !*rest && (folder->matched || repeated);
        add_match(search, arena_copy(search->context->arena, folder->typed, strlen(folder->typed) - bare),
                  "");
    }
    descend(search, folder, rest);
}

/* The length of the leading parts of `pattern` that have no wildcard, with their slashes. They stop before a
 * `.` or `..`, since resolve_path would pass a missing folder on its way there. */
static size_t literal_length(const char *pattern)
{
    size_t length = 0, i = 0;
    for (bool open = false; pattern[i]; i++) {
        if (strchr(open ? "*?]" : "*?", pattern[i]))
            return length;
        open = pattern[i] == '[' || (open && pattern[i] != '/');
        if (pattern[i] == '/')
            length = i + 1;
        if (pattern[i] == '/' &&
            (starts_with_part(pattern + length, ".") || starts_with_part(pattern + length, "..")))
            return length;
        i += pattern[i] == '\\' && pattern[i + 1];
    }
    return i;
}

static void walk_literal(struct glob_search *search, const struct glob_folder *folder, const char *pattern,
                         size_t length)
{
    ARENA_SCOPED(scratch);
    struct text text = {.arena = &scratch};
    for (size_t i = 0; i < length; i++) {
        i += pattern[i] == '\\';
        if (!(folder->matched && pattern[i] == '/' && pattern[i + 1] == '/'))
            text_add_char(&text, pattern[i]);
    }
    const char *name = text_string(&text);
    struct glob_folder inner = {.typed = arena_printf(&scratch, "%s%s", folder->typed, name),
                                .matched = folder->matched,
                                .climbed = folder->climbed || starts_with_part(name, "..")};
    if (!exists(search, &scratch, folder, name, LAST_LINK_KEEP, &inner.resolved))
        return;
    if (ends_with(name, "/") && !S_ISDIR(inner.resolved.mode))
        return;
    if (pattern[length] || checks_paths(search) || inner.resolved.region->place != PLACE_OUTSIDE)
        walk(search, &inner, pattern + length);
}

static void walk_wildcard(struct glob_search *search, const struct glob_folder *folder, const char *pattern)
{
    ARENA_SCOPED(scratch);
    const size_t length = strcspn(pattern, "/");
    const char *part = arena_copy(&scratch, pattern, length);
    const struct glob_entries entries = list(search, &scratch, folder);
    VEC_EACH (entry, &entries)
        if (!search->refused && wildcard_matches(part, entry->name))
            follow(search, folder, entry, pattern + length);
}

static void walk(struct glob_search *search, const struct glob_folder *folder, const char *pattern)
{
    const size_t literal = literal_length(pattern);
    if (!*pattern)
        add_match(search, folder->typed, "");
    else if (literal)
        walk_literal(search, folder, pattern, literal);
    else if (starts_with_part(pattern, "**"))
        walk_globstar(search, folder, pattern + 2);
    else
        walk_wildcard(search, folder, pattern);
}

/* Sorted. Denies, and gives none, past a limit or where it would list a folder that the sandbox lacks. */
static struct strings glob_paths(struct check_context *context, const char *pattern)
{
    struct glob_search search = {.context = context, .pattern = pattern};
    struct glob_folder start = {.typed = ""};
    if (strlen(pattern) < PATH_MAX && check_resolve(context, ".", LAST_LINK_FOLLOW, &start.resolved))
        walk(&search, &start, pattern);
    if (search.refused)
        return (struct strings){0};
    strings_sort(&search.matches);
    return search.matches;
}

static void add_escaped(struct text *text, const char *string, const char *special)
{
    for (; *string; string++) {
        if (strchr(special, *string))
            text_add_char(text, '\\');
        text_add_char(text, *string);
    }
}

/* The word's text, or its pattern, with the home folder in place of each `~` that stands for it. */
static const char *with_home(const struct check_context *context, const struct word *word, bool as_pattern)
{
    const char *at = as_pattern ? word->pattern : word->text;
    if (!word->tilde_count)
        return at;
    struct text text = {.arena = context->arena};
    for (size_t offset = 0, tilde = 0; *at; offset++) {
        const size_t length = as_pattern && *at == '\\' ? 2 : 1;
        if (tilde < word->tilde_count && word->tildes[tilde] == offset) {
            add_escaped(&text, context->config->home, as_pattern ? GLOB_SPECIAL : "");
            tilde++;
        } else {
            text_add_bytes(&text, at, length);
        }
        at += length;
    }
    return text_string(&text);
}

struct arg expand_tildes(const struct check_context *context, const struct word *word)
{
    struct arg arg = {.text = with_home(context, word, false), .whole_from = word->whole_from};
    for (size_t i = 0; i < word->tilde_count && word->tildes[i] < word->whole_from; i++)
        arg.whole_from += strlen(context->config->home) - 1;
    return arg;
}

void expand_word(struct check_context *context, const struct word *word, struct args *args)
{
    /* Once one glob has run into a limit, the others on the line are not worth their time. */
    const bool searches =
        word->pattern && !(context->finding.code && equals(context->finding.code, "limit.glob"));
    const char *pattern = searches ? with_home(context, word, true) : NULL;
    const struct strings matches = searches ? glob_paths(context, pattern) : (struct strings){0};
    if (!matches.count)
        VEC_PUSH(context->arena, args, expand_tildes(context, word));
    VEC_EACH (match, &matches)
        VEC_PUSH(context->arena, args,
                 (struct arg){
                     .text = *match, .whole_from = word->whole_from ? strlen(*match) : 0, .glob = pattern});
    /* Any one glob is within the limit, so this takes several. */
    if (matches.count && args->count > 2 * (size_t)GLOB_MAX_MATCHES)
        check_deny(context, "limit.glob",
                   "The globs have over 200,000 matches together. Narrow them, or use find.");
}
