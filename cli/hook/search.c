/* cli/hook/search.c: the files that a client's search of a folder reads. All clients follow ripgrep. */
#include "base/folder.h"
#include "base/path.h"
#include "cli/hook/hook.h"
#include "git/query.h"

#include <sys/stat.h>

struct file_search {
    struct arena *arena;
    const struct view *view;
    const char *names; /* An extended glob for the names that the filter may pick, or NULL for no filter. */
    struct strings pending; /* Paths that git does not ignore. */
    struct strings ignored; /* Paths that the search reads all the same, with all below them. */
    struct strings files;
};

/* `*` where clients differ on what the filter means. */
static const char *names_of(struct arena *arena, const char *filter)
{
    struct text glob = {.arena = arena};
    int depth = 0;
    for (const char *at = filter; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (strchr("! ()|\\", *at) || (*at == ',' && !depth) || (*at == '/' && depth))
            return "*";
        text_add(&glob, *at == '{' ? "@(" : *at == '}' ? ")" : *at == ',' ? "|" : (char[]){*at, '\0'});
    }
    const char *name = path_name(text_string(&glob));
    return *name ? name : "*";
}

static bool is_picked(const struct file_search *search, const char *path)
{
    return !search->names || matches_extended(search->names, path_name(path), 0);
}

/* A submodule is listed as `./` from inside its own empty folder. */
static bool ask_git(const struct file_search *search, const char *folder, const char *question,
                    struct strings *paths)
{
    const struct strings words = strings_split(search->arena, question, " ");
    struct text names = {.arena = search->arena};
    if (!git_query(search->view, folder, &words, &names))
        return false;
    for (size_t at = 0; at < names.length; at += strlen(names.bytes + at) + 1) {
        const char *name = names.bytes + at;
        name = arena_copy(search->arena, name, strlen(name) - ends_with(name, "/"));
        if (!equals(name, "."))
            strings_add(search->arena, paths, path_join(search->arena, folder, name));
    }
    return true;
}

/* A search passes over what git ignores, unless it starts there or its filter picks that very name. */
static void list_with_git(struct file_search *search, const char *folder)
{
    struct strings ignored = {0};
    if (ask_git(search, folder, "check-ignore -q .", &ignored) ||
        !ask_git(search, folder, "ls-files -z --cached --others --exclude-standard", &search->pending) ||
        (search->names &&
         !ask_git(search, folder, "ls-files -z --others --ignored --exclude-standard --directory", &ignored)))
        strings_add(search->arena, &search->ignored, folder);
    VEC_EACH (path, &ignored)
        if (is_picked(search, *path))
            strings_add(search->arena, &search->ignored, *path);
    /* It may hold a login, and not every client leaves .git out. */
    strings_add(search->arena, &search->pending, path_join(search->arena, folder, ".git/config"));
}

static void list_all(struct file_search *search, const char *folder)
{
    struct strings names = {0};
    if (folder_list(search->arena, folder, &names))
        VEC_EACH (name, &names)
            strings_add(search->arena, &search->ignored, path_join(search->arena, folder, *name));
}

/* `list` may add to `paths`. Symlinks are not followed. */
static void visit(struct file_search *search, const struct strings *paths,
                  void (*list)(struct file_search *, const char *))
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            list(search, path);
        else if (S_ISREG(status.st_mode) && is_picked(search, path))
            strings_add(search->arena, &search->files, path);
    }
}

struct strings hook_searched_files(struct arena *arena, const struct view *view,
                                   const struct hook_search *search, const char *folder)
{
    struct file_search files = {arena, view,
                                .names = search->filter ? names_of(arena, search->filter) : NULL};
    strings_add(arena, search->reads_ignored ? &files.ignored : &files.pending, folder);
    visit(&files, &files.pending, list_with_git);
    visit(&files, &files.ignored, list_all);
    return files.files;
}
