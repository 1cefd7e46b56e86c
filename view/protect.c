#include "view/protect.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "data/client-folders.h"
#include "view/clients.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const worktree_folders[] = DATA_WORKTREE_FOLDERS;

/* Elsewhere it cannot be changed anyway, and a region would make it visible. */
static void protect_real(struct view_builder *builder, const char *top, const char *path)
{
    const struct region *around = view_region(builder->view, path);
    const bool is_git_folder = around->place == PLACE_GIT && equals(around->path, path);
    const bool of_worktree = top != builder->view->workspace && path_within(path, top);
    if (regions_writable(builder->view, path) && around->place != PLACE_PROTECTED && !is_git_folder)
        regions_put(builder,
                    (struct region){
                        .path = path, .host = path, .place = PLACE_PROTECTED, .of_worktree = of_worktree});
}

static bool is_folder_or_missing(const char *path)
{
    struct stat status;
    return lstat(path, &status) != 0 || S_ISDIR(status.st_mode);
}

/* Whether `name` is its own real path from `top`, but for its last part. One lstat at most tells that of the
 * default names, and every command pays for this. */
static bool is_plain(struct arena *arena, const char *top, const char *name)
{
    const char *last = path_name(name), *slash = strchr(name, '/');
    if (is_among(last, ". .."))
        return false;
    if (!slash)
        return true;
    const char *folder = arena_copy(arena, name, (size_t)(slash - name));
    return slash + 1 == last && *last && *folder && !is_among(folder, ". ..") &&
           is_folder_or_missing(path_join(arena, top, folder));
}

static void protect(struct view_builder *builder, const char *top, const char *name)
{
    struct arena *arena = builder->arena;
    const char *path = path_join(arena, top, name);
    if (!is_plain(arena, top, name)) {
        const char *spelling = host_spelling(builder, path);
        path = spelling ? spelling : host_real_or_missing(builder, path);
        path = path_join(arena, host_real_or_missing(builder, path_parent(arena, path)), path_name(path));
    }
    protect_real(builder, top, path);
    char byte;
    const char *target = readlink(path, &byte, 1) > 0 ? host_real(builder, path) : NULL;
    if (target && !equals(target, top))
        protect_real(builder, top, target);
}

static void open_worktree_folders(struct view_builder *builder, const char *top)
{
    for (size_t i = 0; i < COUNT_OF(worktree_folders); i++) {
        const char *folder = path_join(builder->arena, top, worktree_folders[i]);
        if (view_region(builder->view, top)->place == PLACE_WORKSPACE &&
            is_folder_or_missing(path_parent(builder->arena, folder)) && is_folder_or_missing(folder))
            regions_add(builder, folder, PLACE_WORKSPACE);
    }
}

static void protect_tree(struct view_builder *builder, const char *top, const struct strings *scripts)
{
    VEC_EACH (name, &builder->config->paths.protect)
        protect(builder, top, *name);
    VEC_EACH (script, scripts) {
        const char *path = path_join(builder->arena, top, *script);
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
            protect(builder, top, *script);
    }
    open_worktree_folders(builder, top);
}

struct strings linked_worktrees(struct arena *arena, const struct view *view)
{
    struct strings names = {0}, tops = {0};
    const char *records = view->git_dir ? path_join(arena, view->git_common_dir, "worktrees") : NULL;
    if (!records || !folder_list(arena, records, &names))
        return tops;
    VEC_EACH (name, &names) {
        const char *record = path_join(arena, records, *name);
        struct text text = {.arena = arena};
        struct error unread;
        char real[PATH_MAX];
        if (!file_read(path_join(arena, record, "gitdir"), PATH_MAX, &text, &unread))
            continue;
        const char *pointer = arena_copy(arena, text_string(&text), strcspn(text_string(&text), "\r\n"));
        if (ends_with(pointer, "/.git") &&
            file_real_path(path_parent(arena, path_join(arena, record, pointer)), real))
            strings_add(arena, &tops, arena_string(arena, real));
    }
    return tops;
}

static int by_length(const void *left, const void *right)
{
    return (int)strlen(*(const char *const *)left) - (int)strlen(*(const char *const *)right);
}

void protect_add(struct view_builder *builder)
{
    const struct view *view = builder->view;
    const struct strings scripts = clients_hook_scripts(builder);
    protect_tree(builder, view->workspace, &scripts);
    const struct strings tops = linked_worktrees(builder->arena, view);
    /* A tree before those in it. */
    if (tops.count)
        qsort(tops.items, tops.count, sizeof *tops.items, by_length);
    VEC_EACH (top, &tops) {
        if (view_region(view, *top)->place != PLACE_WORKSPACE || equals(*top, view->workspace))
            continue;
        protect(builder, *top, ".git");
        protect_tree(builder, *top, &scripts);
    }
}
