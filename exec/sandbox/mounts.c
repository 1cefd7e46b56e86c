#include "exec/sandbox/mounts.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "config/grant.h"
#include "git/query.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum mount_access { ACCESS_HIDDEN, ACCESS_READ, ACCESS_WRITE, ACCESS_PRIVATE };

struct mount {
    const char *path, *host;
    enum mount_access access;
};

struct layout {
    struct bwrap *bwrap;
    const struct view *view;
    unsigned grants;
    VEC(struct mount) mounts; /* Those made so far. */
    struct strings tracked;   /* The files below protected paths, once git was asked. */
    bool asked_git;
};

/* The mount that shows at `path`: a later one covers the earlier. */
static struct mount mount_at(const struct layout *layout, const char *path)
{
    for (size_t i = layout->mounts.count; i-- > 0;)
        if (path_within(path, layout->mounts.items[i].path))
            return layout->mounts.items[i];
    return (struct mount){"/", "/", ACCESS_HIDDEN};
}

static void record(struct layout *layout, const char *path, const char *host, enum mount_access access)
{
    VEC_PUSH(layout->bwrap->arena, &layout->mounts, (struct mount){path, host, access});
}

/* A private folder lasts, so an earlier command may have left a symlink where a mount point has to be. The
 * mount helper would refuse it, and bwrap alone would follow it and mount somewhere else. */
static void clear_way(const struct layout *layout, const char *path)
{
    const struct mount around = mount_at(layout, path);
    if (around.access != ACCESS_PRIVATE)
        return;
    const struct strings names = strings_split(layout->bwrap->arena, path_below(path, around.path), "/");
    FD_SCOPED folder = open(around.host, O_PATH | O_CLOEXEC);
    VEC_EACH (name, &names) {
        if (readlinkat(folder, *name, &(char){0}, 1) > 0)
            unlinkat(folder, *name, 0);
        const int below = openat(folder, *name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        fd_close(&folder);
        folder = below;
    }
}

static void add_step(struct layout *layout, enum rootfs_step_kind kind, const char *path, const char *source)
{
    if (kind != ROOTFS_LINK)
        clear_way(layout, path);
    VEC_PUSH(layout->bwrap->arena, &layout->bwrap->rootfs.steps, (struct rootfs_step){kind, path, source, 0});
}

static void add_bind(struct layout *layout, const char *path, const char *host, enum mount_access access)
{
    add_step(layout, access == ACCESS_READ ? ROOTFS_READ : ROOTFS_WRITE, path, host);
    record(layout, path, host, access);
}

static void show(struct layout *layout, const char *path, bool writable)
{
    const enum mount_access access = writable ? ACCESS_WRITE : ACCESS_READ;
    /* As a mount point, the workspace cannot be removed or renamed from a writable grant around it. */
    if (mount_at(layout, path).access != access || (writable && equals(path, layout->view->workspace)))
        add_bind(layout, path, path, access);
}

static bool is_empty_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry && (equals(entry->d_name, ".") || equals(entry->d_name, "..")))
        entry = readdir(folder);
    closedir(folder);
    return !entry;
}

static void hide(struct layout *layout, const char *path)
{
    const enum mount_access around = mount_at(layout, path).access;
    struct stat status;
    if (around == ACCESS_HIDDEN || lstat(path, &status) != 0 || S_ISLNK(status.st_mode))
        return;
    if (around == ACCESS_READ && S_ISDIR(status.st_mode) && is_empty_folder(path))
        return;
    if (S_ISDIR(status.st_mode)) {
        add_step(layout, ROOTFS_EMPTY_FOLDER, path, NULL);
        record(layout, path, path, ACCESS_HIDDEN);
    } else if (around != ACCESS_PRIVATE) {
        /* The bind forbids devices, so opening it is refused. */
        add_step(layout, ROOTFS_READ, path, "/dev/null");
    }
}

static bool is_in_work_tree(const struct view *view, const char *path)
{
    return view->git_dir && path_within(path, view->workspace) && !path_within(path, view->git_common_dir) &&
           !equals(path_name(path), ".git");
}

/* If git cannot tell, nothing counts as tracked, and so all stays protected. */
static struct strings tracked_among_protected(struct arena *arena, const struct view *view)
{
    struct strings pathspecs = {0}, files = {0};
    VEC_EACH (region, &view->regions)
        if (region->place == PLACE_PROTECTED && !region->of_worktree && is_in_work_tree(view, region->path))
            strings_add(arena, &pathspecs,
                        arena_printf(arena, ":(literal)%s", path_from(region->path, view->workspace)));
    return git_tracked_files(arena, view, view->workspace, &pathspecs, &files) ? files : (struct strings){0};
}

static bool any_within(const struct strings *files, const char *path)
{
    VEC_EACH (file, files)
        if (path_within(*file, path))
            return true;
    return false;
}

bool mounts_leave_to_git(struct arena *arena, const struct view *view, const char *path)
{
    if (!is_in_work_tree(view, path))
        return false;
    const struct strings tracked = tracked_among_protected(arena, view);
    return any_within(&tracked, path);
}

/* The same, with one question for all of a command's mounts. */
static bool is_left_to_git(struct layout *layout, const char *path)
{
    if (!(layout->grants & GRANT_GIT) || !is_in_work_tree(layout->view, path))
        return false;
    if (!layout->asked_git)
        layout->tracked = tracked_among_protected(layout->bwrap->arena, layout->view);
    layout->asked_git = true;
    return any_within(&layout->tracked, path);
}

bool mounts_open_to_installer(const struct view *view, unsigned grants, const char *path)
{
    return (grants & GRANT_HOOKS) && view->git_common_dir && path_within(path, view->git_common_dir);
}

/* Nothing can be mounted on a symlink; what it leads to has a region of its own. */
static bool can_mount_on(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISLNK(status.st_mode);
}

static void protect(struct layout *layout, const char *path)
{
    if (mounts_open_to_installer(layout->view, layout->grants, path))
        return;
    if (mount_at(layout, path).access == ACCESS_WRITE && can_mount_on(path) && !is_left_to_git(layout, path))
        add_bind(layout, path, path, ACCESS_READ);
}

static void add_device(struct layout *layout, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode))
        add_step(layout, ROOTFS_DEVICE, path, path);
}

static void add_link(struct layout *layout, const struct region *region)
{
    const struct mount around = mount_at(layout, region->path);
    if (around.access == ACCESS_READ || around.access == ACCESS_WRITE)
        return;
    /* In a private folder, the link is still there from the last command. */
    const char *kept = path_join(layout->bwrap->arena, around.host, path_below(region->path, around.path));
    struct stat status;
    if (around.access == ACCESS_HIDDEN || lstat(kept, &status) != 0)
        add_step(layout, ROOTFS_LINK, region->path, region->link);
}

static bool add_cache(struct layout *layout, const struct region *region, struct error *error)
{
    struct bwrap *bwrap = layout->bwrap;
    const char *merged =
        overlays_add(bwrap->arena, &bwrap->rootfs.overlays, layout->view->state, region->host, error);
    if (merged)
        add_bind(layout, region->path, merged, ACCESS_PRIVATE);
    return merged;
}

static void add_file(struct layout *layout, const struct view_file *file)
{
    const bool covers = mount_at(layout, file->path).access != ACCESS_HIDDEN;
    const enum rootfs_step_kind kind = covers                              ? ROOTFS_COVER
                                       : starts_with(file->contents, "#!") ? ROOTFS_SCRIPT
                                                                           : ROOTFS_FILE;
    clear_way(layout, file->path);
    VEC_PUSH(layout->bwrap->arena, &layout->bwrap->rootfs.steps,
             (struct rootfs_step){kind, file->path, file->contents, strlen(file->contents)});
}

static bool add_region(struct layout *layout, const struct region *region, struct error *error)
{
    switch (region->place) {
    case PLACE_OUTSIDE:
        hide(layout, region->path);
        break;
    case PLACE_SYSTEM:
    case PLACE_READ_GRANT:
        show(layout, region->path, false);
        break;
    case PLACE_KERNEL:
        break;
    case PLACE_DEVICE:
        add_device(layout, region->path);
        break;
    case PLACE_SOCKET:
        show(layout, region->path, false);
        break;
    case PLACE_CACHE:
        return add_cache(layout, region, error);
    case PLACE_SCRATCH:
        add_bind(layout, region->path, region->host, ACCESS_PRIVATE);
        return folder_make(region->host, error);
    case PLACE_WRITE_GRANT:
    case PLACE_WORKSPACE:
        /* A client's folder for worktrees need not exist. */
        if (can_mount_on(region->path))
            show(layout, region->path, layout->grants & GRANT_WORKSPACE);
        break;
    case PLACE_GIT:
        if (can_mount_on(region->path))
            show(layout, region->path, layout->grants & (GRANT_GIT | GRANT_HOOKS));
        break;
    case PLACE_PROTECTED:
        /* git could not remove a worktree with mount points in it. The interception still guards these. */
        if (!(region->of_worktree && layout->grants & GRANT_GIT))
            protect(layout, region->path);
        break;
    }
    return true;
}

/* A file shows as empty, since tools give up on settings that they cannot open. */
static void hide_from_command(struct layout *layout, const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    if (!file_real_path(path, real) || stat(real, &status) != 0)
        return;
    const enum mount_access around = mount_at(layout, real).access;
    path = arena_string(layout->bwrap->arena, real);
    if (S_ISDIR(status.st_mode))
        hide(layout, path);
    else if (around == ACCESS_READ || around == ACCESS_WRITE)
        add_step(layout, ROOTFS_COVER, path, "");
}

bool mounts_add(struct bwrap *bwrap, const struct view *view, const struct plan *plan, struct error *error)
{
    struct layout layout = {.bwrap = bwrap, .view = view, .grants = plan->grants};
    VEC_EACH (region, &view->regions) {
        if (region->place == PLACE_CACHE && plan->skips_caches)
            continue;
        if (region->link)
            add_link(&layout, region);
        else if (!add_region(&layout, region, error))
            return false;
    }
    VEC_EACH (file, &view->files)
        add_file(&layout, file);
    VEC_EACH (path, &plan->hidden)
        hide_from_command(&layout, *path);
    VEC_EACH (file, &plan->covers)
        VEC_PUSH(bwrap->arena, &bwrap->rootfs.steps,
                 (struct rootfs_step){ROOTFS_COVER, file->path, file->contents, strlen(file->contents)});
    VEC_EACH (file, &plan->files) {
        struct text contents = {.arena = bwrap->arena};
        text_add(&contents, file->contents);
        bwrap_add_file(bwrap, file->path, &contents);
    }
    return true;
}
