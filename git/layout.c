#include "git/layout.h"

#include "base/path.h"
#include "base/text.h"

#define LOCK ".lock"

static enum git_file_kind kind_of(const char *name)
{
    static const struct {
        const char *name; /* With all that lies below it. */
        enum git_file_kind kind;
    } kinds[] = {
        {"HEAD", GIT_FILE_REF},
        {"refs", GIT_FILE_REF},
        {"packed-refs", GIT_FILE_REF_TABLE},
        {"reftable", GIT_FILE_REF_TABLE},
        {"logs", GIT_FILE_REFLOG},
        {"index", GIT_FILE_INDEX},
        {"config", GIT_FILE_CONFIG},
        {"ORIG_HEAD", GIT_FILE_CACHE},
        {"FETCH_HEAD", GIT_FILE_CACHE},
        {"AUTO_MERGE", GIT_FILE_CACHE},
        {"COMMIT_EDITMSG", GIT_FILE_CACHE},
        {"gc.log", GIT_FILE_CACHE},
        {"info/refs", GIT_FILE_CACHE},
        {"objects/info/packs", GIT_FILE_CACHE},
        {"objects/info/commit-graph", GIT_FILE_CACHE},
        {"objects/info/commit-graphs", GIT_FILE_CACHE},
        {"objects/pack/multi-pack-index", GIT_FILE_CACHE},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (path_within(name, kinds[i].name))
            return kinds[i].kind;
    return GIT_FILE_OTHER;
}

/* The git folder of a submodule or another worktree lies within the main one, under a name that may have
 * slashes. */
static struct git_file inner_file(struct arena *arena, const char *path, struct git_file outer)
{
    const char *slash = strchr(outer.name, '/');
    const size_t name_at = strlen(path) - strlen(outer.name) - (outer.is_lock ? strlen(LOCK) : 0);
    while (slash && (slash = strchr(slash + 1, '/')))
        if (kind_of(slash + 1) != GIT_FILE_OTHER)
            return (struct git_file){kind_of(slash + 1),
                                     arena_copy(arena, path, name_at + (size_t)(slash - outer.name)),
                                     slash + 1, outer.is_lock};
    return outer;
}

struct git_file git_file_of(struct arena *arena, const struct view *view, const char *path)
{
    struct git_file file = {.git_dir = view->git_dir};
    if (view->git_dir && !(file.name = path_below(path, view->git_dir)))
        file.name = path_below(path, view->git_common_dir);
    const char *dot_git = file.name ? NULL : strstr(path, "/.git/");
    if (dot_git) {
        file.name = dot_git + strlen("/.git/");
        file.git_dir = arena_copy(arena, path, (size_t)(file.name - 1 - path));
    }
    if (!file.name)
        return (struct git_file){0};
    file.is_lock = ends_with(file.name, LOCK);
    if (file.is_lock)
        file.name = arena_copy(arena, file.name, strlen(file.name) - strlen(LOCK));
    file.kind = kind_of(file.name);
    return starts_with(file.name, "modules/") || starts_with(file.name, "worktrees/")
               ? inner_file(arena, path, file)
               : file;
}

const char *git_common_dir_of(const struct view *view, const char *git_dir)
{
    return view->git_dir && equals(git_dir, view->git_dir) ? view->git_common_dir : git_dir;
}

const char *git_file_path(struct arena *arena, const struct view *view, const char *git_dir, const char *name)
{
    const bool is_per_worktree =
        matches_extended("?(logs/)@(HEAD|refs/@(bisect|worktree|rewritten)/*)", name, 0);
    return path_join(arena, is_per_worktree ? git_dir : git_common_dir_of(view, git_dir), name);
}
