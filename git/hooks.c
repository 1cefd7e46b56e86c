#include "git/hooks.h"

#include "base/folder.h"
#include "base/path.h"
#include "data/git.h"

enum { MAX_INCLUDE_DEPTH = 8, MAX_SETTINGS = 100 * 1000 };

const char *git_included_file(struct arena *arena, const struct view *view,
                              const struct git_variable *setting)
{
    if (!git_setting_among(setting->name, NULL, "include.path includeIf.*.path"))
        return NULL;
    return path_join(arena, path_parent(arena, setting->file),
                     path_expand_home(arena, view->home, setting->value));
}

static void add_file(struct arena *arena, const struct view *view, const char *path, bool of_repository,
                     unsigned depth, struct git_variables *all)
{
    struct git_variables settings = {0};
    if (depth > MAX_INCLUDE_DEPTH || all->count > MAX_SETTINGS ||
        !git_config_file_read(arena, path, &settings))
        return;
    VEC_EACH (setting, &settings) {
        setting->of_repository = of_repository;
        VEC_PUSH(arena, all, *setting);
        const char *included = git_included_file(arena, view, setting);
        if (included)
            add_file(arena, view, included, false, depth + 1, all);
    }
}

struct git_variables git_candidate_settings(struct arena *arena, const struct view *view, const char *git_dir)
{
    struct git_variables all = {0};
    add_file(arena, view, "/etc/gitconfig", false, 0, &all);
    const struct strings files = git_user_files(arena, view->home);
    VEC_EACH (file, &files)
        add_file(arena, view, *file, false, 0, &all);
    if (git_dir) {
        add_file(arena, view, path_join(arena, git_common_dir(arena, git_dir), "config"), true, 0, &all);
        add_file(arena, view, path_join(arena, git_dir, "config.worktree"), true, 0, &all);
    }
    return all;
}

struct strings git_hook_folders(struct arena *arena, const struct view *view,
                                const struct git_variables *settings, const char *top)
{
    struct strings folders = {0};
    VEC_EACH (setting, settings) {
        if (!equals(setting->name, "core.hookspath") || !*setting->value)
            continue;
        const char *path = path_expand_home(arena, view->home, setting->value);
        if (*path == '/' || top)
            strings_add(arena, &folders, path_tidy(arena, path_join(arena, top ? top : "/", path)));
    }
    return folders;
}

bool git_is_hook_name(const char *name)
{
    return is_among(name, DATA_HOOKS);
}

struct strings git_hooks_in(struct arena *arena, const char *folder)
{
    struct strings names = {0}, paths = {0};
    if (folder_list(arena, folder, &names))
        VEC_EACH (name, &names)
            if (git_is_hook_name(*name))
                strings_add(arena, &paths, path_join(arena, folder, *name));
    return paths;
}
