#include "view/gitdir.h"

#include "base/file.h"
#include "base/path.h"
#include "view/state_folder.h"
#include "view/workspace.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GIT_FILE_MAX = 1 << 20 };

/* "" if it cannot be read. */
static const char *contents(const struct view_builder *builder, const char *folder, const char *name)
{
    struct text text = {.arena = builder->arena};
    struct error ignored;
    const bool read = file_read(path_join(builder->arena, folder, name), GIT_FILE_MAX, &text, &ignored);
    return read ? text_string(&text) : "";
}

/* The real path that the first line of `text` names, from `folder`. NULL if there is none. */
static const char *follow(const struct view_builder *builder, const char *folder, const char *text)
{
    const char *line = arena_copy(builder->arena, text, strcspn(text, "\r\n"));
    return *line ? host_real(builder, path_join(builder->arena, folder, line)) : NULL;
}

static bool same(const char *found, const char *wanted)
{
    return found && equals(found, wanted);
}

/* core.worktree as git writes it, which is how a submodule's git folder names its work tree. */
static const char *configured_work_tree(const struct view_builder *builder, const char *git_dir)
{
    static const char key[] = "\tworktree = ";
    const char *value = strstr(contents(builder, git_dir, "config"), key);
    if (!value)
        return NULL;
    struct text path = {.arena = builder->arena};
    for (value += strlen(key); *value && *value != '\n'; value++) {
        if (*value == '\\' && value[1])
            text_add_char(&path, *++value);
        else if (*value != '"')
            text_add_char(&path, *value);
    }
    return follow(builder, git_dir, text_string(&path));
}

static bool earlier(struct statx_timestamp left, struct statx_timestamp right)
{
    return left.tv_sec != right.tv_sec ? left.tv_sec < right.tv_sec : left.tv_nsec <= right.tv_nsec;
}

/* Whether `top`/.git is older than the state of every workspace around it, so that no command wrote it. */
static bool predates_safesh(const struct view_builder *builder, const char *top)
{
    struct statx pointer;
    if (statx(AT_FDCWD, path_join(builder->arena, top, ".git"), AT_SYMLINK_NOFOLLOW, STATX_CTIME, &pointer))
        return false;
    for (const char *folder = top; !equals(folder, "/"); folder = path_parent(builder->arena, folder)) {
        struct statx state;
        bool is_bound;
        const char *path = state_folder_find(builder->arena, builder->state_folder, folder, &is_bound);
        if (statx(AT_FDCWD, path, 0, STATX_BTIME, &state) == 0 &&
            !((state.stx_mask & STATX_BTIME) && earlier(pointer.stx_ctime, state.stx_btime)))
            return false;
    }
    return true;
}

/* Project code can write a `.git` file, so what it points at counts only with evidence from elsewhere. */
static bool belongs_to(const struct view_builder *builder, const char *git_dir, const char *top)
{
    if (regions_writable(builder->view, git_dir))
        return true;
    const char *work_tree = configured_work_tree(builder, git_dir);
    if (work_tree)
        return equals(work_tree, top);
    /* `git init --separate-git-dir` leaves no pointer back. */
    return !equals(path_name(git_dir), ".git") && predates_safesh(builder, top);
}

/* A linked worktree's git folder is COMMON/worktrees/NAME. Its `commondir` file says the same, but a git
 * hook could rewrite that. */
static const char *common_folder(const struct view_builder *builder, const char *git_dir)
{
    const char *parent = path_parent(builder->arena, git_dir);
    const char *common = path_parent(builder->arena, parent);
    const bool linked = equals(path_name(parent), "worktrees") && *contents(builder, git_dir, "commondir") &&
                        *contents(builder, common, "HEAD");
    return linked ? common : git_dir;
}

const char *gitdir_read_pointer(struct arena *arena, const char *file)
{
    static const char label[] = "gitdir: ";
    struct text text = {.arena = arena};
    struct error ignored;
    if (!file_read(file, PATH_MAX, &text, &ignored) || !starts_with(text_string(&text), label))
        return NULL;
    const char *target = text_string(&text) + strlen(label);
    return arena_copy(arena, target, strcspn(target, "\r\n"));
}

const char *gitdir_work_tree(struct arena *arena, const char *folder)
{
    for (;; folder = path_parent(arena, folder)) {
        struct stat status;
        if (lstat(path_join(arena, folder, ".git"), &status) == 0)
            return folder;
        if (equals(folder, "/"))
            return NULL;
    }
}

static bool follow_pointer(struct view_builder *builder, const char *top, mode_t mode)
{
    const char *pointer = path_join(builder->arena, top, ".git");
    const char *target = S_ISLNK(mode) ? ".git" : gitdir_read_pointer(builder->arena, pointer);
    const char *git_dir = target ? follow(builder, top, target) : NULL;
    if (!git_dir || path_within(top, git_dir) || !*contents(builder, git_dir, "HEAD"))
        return fail(builder->error,
                    "%s does not lead to a git folder: run `git worktree repair` in the main "
                    "work tree, or remove it",
                    pointer);
    const char *common = common_folder(builder, git_dir);
    if (common != git_dir && !same(follow(builder, git_dir, contents(builder, git_dir, "gitdir")), pointer))
        return fail(builder->error,
                    "%s points at %s, which belongs to another worktree. If this one was "
                    "moved, run `git worktree repair` in it",
                    pointer, git_dir);
    if (common == git_dir && !belongs_to(builder, git_dir, top))
        return fail(builder->error,
                    "%s points at %s, which does not point back. If it is this project's own "
                    "repository, run `git config core.worktree \"$PWD\"` in %s",
                    pointer, git_dir, top);
    builder->view->git_dir = git_dir;
    builder->view->git_common_dir = common;
    return workspace_spares_own(builder, "git folder", common);
}

/* A shared clone borrows objects from other repositories, which may borrow in turn. No command can change the
 * list (git/protection.c). */
static void show_borrowed_objects(struct view_builder *builder, const char *objects, unsigned depth)
{
    enum { MAX_DEPTH = 5 }; /* As in git. */
    const struct strings lines =
        strings_split(builder->arena, contents(builder, objects, "info/alternates"), "\r\n");
    VEC_EACH (line, &lines) {
        const char *real = follow(builder, objects, *line);
        if (!real || depth > MAX_DEPTH || !equals(path_name(real), "objects") ||
            !*contents(builder, path_parent(builder->arena, real), "HEAD") ||
            view_writer(builder->view, real) != WRITER_NONE)
            continue;
        regions_add(builder, real, PLACE_SYSTEM);
        const char *spelling = host_spelling(builder, *line);
        if (spelling && !equals(spelling, real))
            regions_alias(builder, spelling, real);
        show_borrowed_objects(builder, real, depth + 1);
    }
}

static bool add_repository(struct view_builder *builder, const char *top, mode_t mode)
{
    struct view *view = builder->view;
    const char *dot_git = path_join(builder->arena, top, ".git");
    if (S_ISDIR(mode))
        view->git_dir = view->git_common_dir = dot_git;
    else if (!follow_pointer(builder, top, mode))
        return false;
    else if (regions_writable(view, dot_git))
        regions_add(builder, dot_git, PLACE_PROTECTED);
    regions_add(builder, view->git_common_dir, PLACE_GIT);
    regions_add(builder, path_join(builder->arena, view->git_common_dir, "hooks"), PLACE_PROTECTED);
    show_borrowed_objects(builder, path_join(builder->arena, view->git_common_dir, "objects"), 0);
    return true;
}

bool gitdir_add(struct view_builder *builder)
{
    struct view *view = builder->view;
    const char *top = gitdir_work_tree(builder->arena, view->workspace);
    if (top && path_within(view->home, top))
        top = NULL; /* A repository of dotfiles is not the project's. */
    /* With the rest of its work tree out of sight, `git commit -a` would record all that as deleted. */
    if (top && !regions_writable(view, top) && view_region(view, top)->place != PLACE_READ_GRANT) {
        view->repository_above = top;
        top = NULL;
    }
    /* With no repository, `git init` may make one. */
    const char *dot_git = path_join(builder->arena, view->workspace, ".git");
    regions_add(builder, dot_git, top ? PLACE_PROTECTED : PLACE_GIT);
    if (!top)
        return true;
    struct stat status;
    if (lstat(path_join(builder->arena, top, ".git"), &status) != 0)
        return fail_errno(builder->error, "cannot read %s/.git", top);
    return add_repository(builder, top, status.st_mode);
}
