#include "validators/rm.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "git/disposable.h"
#include "validators/places.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FOLDERS = 10 * RM_MAX_FILES }; /* Bounds the walk of a tree that has few files. */

struct count {
    size_t files, folders;
};

/* What the deletes of one command add up to. Asking git costs a process, so the first walk goes by names
 * alone. Only if the files below disposable names could make them too many does a second walk ask about
 * those. */
struct tally {
    struct check_context *context;
    struct disposable *disposable; /* NULL in the first walk. */
    bool recursive;
    struct count precious, named;
    uint64_t bytes;       /* Of all but the tools' caches. */
    struct strings paths; /* The operands, on the host. */
    const char *walked;   /* The last folder counted: `**` goes on to name what is in it. */
};

struct folder {
    const char *path;
    bool named, cache; /* It, or one above it, has a disposable name, or that of a tool's cache. */
};

struct folders {
    VEC_FIELDS(struct folder);
};

void rm_check_spelling(struct check_context *context, const char *typed)
{
    struct arena *arena = context->arena;
    size_t length = strlen(typed);
    while (length > 1 && typed[length - 1] == '/')
        length--;
    const char *bare = typed[length] ? arena_copy(arena, typed, length) : typed;
    struct resolved at;
    if (equals(path_name(bare), ".") || equals(path_name(bare), ".."))
        check_deny(context, "path.root", "%s is a whole folder with no name given: name what should go",
                   quote_word(arena, typed));
    else if (bare != typed && check_resolve(context, bare, LAST_LINK_KEEP, &at) && S_ISLNK(at.mode))
        check_deny(context, "path.link",
                   "%s goes through a symlink: write %s for the link, or name its target",
                   quote_word(arena, typed), quote_word(arena, bare));
}

/* Whether `text` opens with a bracket that nearly any name's letter matches. */
static bool is_broad_bracket(const char *text)
{
    const char *letters = strstr(text, "a-z");
    return text[0] == '[' &&
           (text[1] == '!' || text[1] == '^' || (letters && letters < strchrnul(text, ']')));
}

bool rm_is_catch_all(const char *part)
{
    for (const char *at = part; *at; at++) {
        if (is_broad_bracket(at))
            at = strchr(at, ']');
        else if (!strchr("*?.", *at))
            return false;
        if (!at)
            return false;
    }
    return strchr(part, '*') != NULL;
}

/* The folder that a glob takes everything from, or NULL if it picks by name. */
static const char *swept_folder(const struct check_context *context, const struct arg *arg)
{
    const struct strings parts = strings_split(context->arena, arg->glob, "/");
    size_t kept = parts.count;
    while (kept > 0 && rm_is_catch_all(parts.items[kept - 1]))
        kept--;
    if (kept == parts.count)
        return NULL;
    /* A match starts with as many parts as the glob, but with their escapes and wildcards gone. */
    struct strings names = strings_split(context->arena, arg->text, "/");
    if (kept < names.count)
        names.count = kept;
    return path_join(context->arena, arg->text[0] == '/' ? "/" : ".",
                     strings_join(context->arena, &names, "/"));
}

static void check_sweep(struct check_context *context, const struct arg *arg)
{
    const char *folder = swept_folder(context, arg);
    struct resolved at;
    if (!folder || !check_resolve(context, folder, LAST_LINK_FOLLOW, &at))
        return;
    if (path_within(context->view->workspace, at.path))
        check_deny(context, "path.sweep", "%s would empty the whole workspace: name what should go",
                   quote_visible(context->arena, arg->glob));
}

static void ask_for_repository(struct check_context *context, const char *folder)
{
    check_ask(context, "path.nested_repository",
              "%s is a git repository of its own, whose history may exist nowhere else",
              quote_word(context->arena, folder));
}

static bool exceeds_limits(size_t files, size_t folders)
{
    return files > RM_MAX_FILES || folders > MAX_FOLDERS;
}

static bool is_too_many(const struct tally *tally)
{
    return exceeds_limits(tally->precious.files, tally->precious.folders);
}

static struct folder folder_within(const struct tally *tally, struct folder parent, const char *path)
{
    const bool named = strings_contain(&tally->context->config->paths.disposable, path_name(path));
    return (struct folder){path, parent.named || named,
                           parent.cache || (named && disposable_is_cache_name(path_name(path)))};
}

static bool is_disposable(const struct tally *tally, const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 &&
           disposable_test(tally->disposable, path, status.st_mode, status.st_ctim) != DISPOSABLE_NO;
}

static void count_file(struct tally *tally, struct folder folder, int fd, const char *name)
{
    ARENA_SCOPED(arena);
    struct stat status;
    if (folder.named && !tally->disposable)
        tally->named.files++;
    else
        tally->precious.files += !folder.named || !is_disposable(tally, path_join(&arena, folder.path, name));
    if (!tally->disposable && !folder.cache && fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        tally->bytes += (uint64_t)status.st_blocks * S_BLKSIZE;
}

/* Counts what is directly in `folder`, and adds its folders to `pending`. */
static void count_entries(struct tally *tally, struct arena *arena, struct folder folder,
                          struct folders *pending)
{
    DIR *stream = tally->disposable && folder.named && is_disposable(tally, folder.path)
                      ? NULL
                      : folder_open(folder.path);
    if (!stream)
        return; /* What safesh cannot list, the command cannot either. */
    (folder.named && !tally->disposable ? &tally->named : &tally->precious)->folders++;
    if (folder_is_mount(dirfd(stream), "."))
        check_ask(tally->context, "path.mount", "%s is a mount, whose files belong to another place",
                  quote_word(tally->context->arena, folder.path));
    for (const struct dirent *entry; !is_too_many(tally) && (entry = readdir(stream));) {
        const char *name = entry->d_name;
        if (equals(name, ".") || equals(name, ".."))
            continue;
        if (equals(name, ".git"))
            ask_for_repository(tally->context, folder.path);
        else if (dirent_is_folder(stream, entry))
            VEC_PUSH(arena, pending, folder_within(tally, folder, path_join(arena, folder.path, name)));
        else
            count_file(tally, folder, dirfd(stream), name);
    }
    closedir(stream);
}

static void count_tree(struct tally *tally, struct folder top)
{
    ARENA_SCOPED(arena);
    struct folders pending = {0};
    VEC_PUSH(&arena, &pending, top);
    for (size_t i = 0; i < pending.count && !is_too_many(tally); i++)
        count_entries(tally, &arena, pending.items[i], &pending);
    tally->walked = top.path;
}

/* Finds a repository with no walk, so also where a disposable folder is one. */
static void check_repository(const struct tally *tally, const struct resolved *at)
{
    struct check_context *context = tally->context;
    const char *inside = strstr(at->path + strlen(at->region->path), "/.git/");
    struct stat status;
    if (equals(path_name(at->path), ".git"))
        ask_for_repository(context, path_parent(context->arena, at->path));
    else if (!tally->recursive || !S_ISDIR(at->mode))
        return;
    else if (inside)
        ask_for_repository(context, arena_copy(context->arena, at->path, (size_t)(inside - at->path)));
    else if (lstat(path_join(context->arena, at->host, ".git"), &status) == 0)
        ask_for_repository(context, at->path);
}

static void count_operand(struct tally *tally, const char *typed)
{
    struct check_context *context = tally->context;
    struct resolved at;
    if (!check_resolve(context, typed, LAST_LINK_KEEP, &at) || !at.mode ||
        !place_needs_workspace(at.region) || (tally->walked && path_within(at.host, tally->walked)))
        return;
    check_repository(tally, &at);
    if (S_ISDIR(at.mode) && !tally->recursive)
        return;
    strings_add(context->arena, &tally->paths, at.host);
    /* Only names below the workspace count: a project may itself lie in a folder called build. */
    const char *parent = path_parent(context->arena, at.host),
               *below = path_below(parent, context->view->workspace);
    const struct folder around = {parent, .named = below && disposable_is_named(context->config, below)};
    if (S_ISDIR(at.mode))
        count_tree(tally, folder_within(tally, around, at.host));
    else
        count_file(tally, around, AT_FDCWD, at.host);
}

static struct tally count_deletes(struct check_context *context, const struct invocation *invocation,
                                  struct disposable *disposable)
{
    struct tally tally = {context, disposable, .recursive = invocation->recursive};
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_DELETE && context->finding.decision != DECISION_DENY)
            count_operand(&tally, argument->text);
    return tally;
}

/* This question outweighs any other, since a yes to it gives up the undo. */
static void check_keepable(const struct tally *tally)
{
    struct check_context *context = tally->context;
    const uint64_t bytes = is_too_many(tally) || equals(context->finding.code, "path.nested_repository")
                               ? UINT64_MAX
                               : tally->bytes;
    if (!bytes || !context->facts || !context->facts->can_keep ||
        context->finding.decision == DECISION_DENY ||
        context->facts->can_keep(context->config, context->view, &tally->paths, bytes))
        return;
    const char *other = context->finding.decision == DECISION_ASK ? context->finding.reason : NULL;
    context->finding.decision = DECISION_ALLOW;
    check_ask(context, "path.unkept",
              "it deletes more than the undo journal has room for, so it cannot be undone%s%s",
              other ? "; and " : "", other ? other : "");
    context->cannot_keep = true;
}

void rm_check_extent(struct check_context *context, const struct invocation *invocation)
{
    const char *last_glob = NULL; /* The matches of one glob share its pattern. */
    VEC_EACH (argument, &invocation->arguments) {
        if (argument->role != ROLE_DELETE || context->finding.decision == DECISION_DENY)
            continue;
        if (invocation->recursive && argument->arg->glob && argument->arg->glob != last_glob)
            check_sweep(context, argument->arg);
        last_glob = argument->arg->glob;
    }
    DISPOSABLE_SCOPED disposable = {.config = context->config, .view = context->view};
    struct tally tally = count_deletes(context, invocation, NULL);
    if (!is_too_many(&tally) && exceeds_limits(tally.precious.files + tally.named.files,
                                               tally.precious.folders + tally.named.folders))
        tally.precious = count_deletes(context, invocation, &disposable).precious;
    if (is_too_many(&tally))
        check_ask(context, "path.many", "it deletes over %d files that no build or install makes again",
                  RM_MAX_FILES);
    check_keepable(&tally);
}

bool rm_check_emptied(struct check_context *context, const char *typed)
{
    struct resolved at;
    if (context->config->profile == PROFILE_CONTAINER ||
        !check_resolve(context, typed, LAST_LINK_FOLLOW, &at))
        return true;
    if (equals(at.path, context->view->workspace))
        return false;
    place_remove(context, typed, &at, ROLE_DELETE);
    const struct arg arg = {.text = at.path};
    struct invocation removal = {.recursive = true};
    VEC_PUSH(context->arena, &removal.arguments,
             (struct argument){.text = at.path, .arg = &arg, .role = ROLE_DELETE});
    rm_check_extent(context, &removal);
    return true;
}

void outputs_emptied_check(struct check_context *context, const struct invocation *invocation)
{
    VEC_EACH (argument, &invocation->arguments) {
        struct resolved at;
        if (argument->option && argument->role == ROLE_WRITE &&
            check_resolve(context, argument->text, LAST_LINK_FOLLOW, &at) && S_ISDIR(at.mode) &&
            !rm_check_emptied(context, argument->text))
            check_deny(context, "path.sweep",
                       "the output folder is emptied first, and %s is the whole workspace: name one in it",
                       quote_word(context->arena, argument->text));
    }
}
