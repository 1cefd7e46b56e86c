#include "exec/mounts.h"

#include "base/file.h"
#include "base/path.h"
#include "exec/memfile.h"
#include "exec/tracked.h"
#include "rules/grant.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum access { ACCESS_HIDDEN, ACCESS_READ, ACCESS_WRITE, ACCESS_PRIVATE };

struct mount {
    const char *path, *host;
    enum access access;
};

struct layout {
    struct bwrap *bwrap;
    const struct view *view;
    unsigned grants;
    VEC(struct mount) mounts; /* Those made so far. */
    struct strings covers;    /* Empty folders, to be made read-only once they hold their mount points. */
};

/* The mount that shows at `path`: a later one covers the earlier. */
static struct mount mount_at(const struct layout *layout, const char *path)
{
    for (size_t i = layout->mounts.count; i-- > 0;)
        if (path_within(path, layout->mounts.items[i].path))
            return layout->mounts.items[i];
    return (struct mount){"/", "/", ACCESS_HIDDEN};
}

static void record(struct layout *layout, const char *path, const char *host, enum access access)
{
    VEC_PUSH(layout->bwrap->arena, &layout->mounts, (struct mount){path, host, access});
}

static void add_bind(struct layout *layout, const char *path, const char *host, enum access access)
{
    /* With -try, what is missing is left out, and no mount point is made for it. */
    BWRAP_ADD(layout->bwrap, access == ACCESS_READ ? "--ro-bind-try" : "--bind-try", host, path);
    record(layout, path, host, access);
}

static void show(struct layout *layout, const char *path, bool writable)
{
    const enum access access = writable ? ACCESS_WRITE : ACCESS_READ;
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
    const enum access around = mount_at(layout, path).access;
    struct stat status;
    if (around == ACCESS_HIDDEN || lstat(path, &status) != 0 || S_ISLNK(status.st_mode))
        return;
    if (around == ACCESS_READ && S_ISDIR(status.st_mode) && is_empty_folder(path))
        return;
    if (S_ISDIR(status.st_mode)) {
        BWRAP_ADD(layout->bwrap, "--tmpfs", path);
        strings_add(layout->bwrap->arena, &layout->covers, path);
        record(layout, path, path, ACCESS_HIDDEN);
    } else if (around != ACCESS_PRIVATE) {
        /* The bind forbids devices, so opening it is refused. */
        BWRAP_ADD(layout->bwrap, "--ro-bind", "/dev/null", path);
    }
}

/* Checkout, merge and the like must be able to update a protected name that the repository tracks. */
static bool is_left_to_git(const struct layout *layout, const char *path)
{
    const struct view *view = layout->view;
    return (layout->grants & GRANT_GIT) && view->git_dir && path_within(path, view->workspace) &&
           !path_within(path, view->git_common_dir) && !equals(path_name(path), ".git") &&
           may_be_tracked(layout->bwrap->arena, view, path);
}

/* Nothing can be mounted on a symlink; what it leads to has a region of its own. */
static bool can_mount_on(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISLNK(status.st_mode);
}

static void protect(struct layout *layout, const char *path)
{
    if (mount_at(layout, path).access == ACCESS_WRITE && can_mount_on(path) && !is_left_to_git(layout, path))
        add_bind(layout, path, path, ACCESS_READ);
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
        BWRAP_ADD(layout->bwrap, "--symlink", region->link, region->path);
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
    case PLACE_SCRATCH:
        add_bind(layout, region->path, region->host, ACCESS_PRIVATE);
        return folder_make(region->host, error);
    case PLACE_WRITE_GRANT:
    case PLACE_WORKSPACE:
        show(layout, region->path, layout->grants & GRANT_WORKSPACE);
        break;
    case PLACE_GIT:
        if (can_mount_on(region->path))
            show(layout, region->path, layout->grants & GRANT_GIT);
        break;
    case PLACE_PROTECTED:
        protect(layout, region->path);
        break;
    }
    return true;
}

static bool add_regions(struct layout *layout, bool within_sys, struct error *error)
{
    VEC_EACH (region, &layout->view->regions) {
        if (path_within(region->path, "/sys") != within_sys)
            continue;
        if (region->link)
            add_link(layout, region);
        else if (!add_region(layout, region, error))
            return false;
    }
    return true;
}

/* A file shows as empty, since tools give up on settings that they cannot open. */
static bool hide_from_command(struct layout *layout, const char *path, struct error *error)
{
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(path, real) || stat(real, &status) != 0)
        return true;
    struct bwrap *bwrap = layout->bwrap;
    const enum access around = mount_at(layout, real).access;
    path = arena_string(bwrap->arena, real);
    if (S_ISDIR(status.st_mode) || around == ACCESS_HIDDEN || around == ACCESS_PRIVATE) {
        hide(layout, path);
        return true;
    }
    BWRAP_ADD(bwrap, "--ro-bind-data", arena_printf(bwrap->arena, "%zu", bwrap->descriptors.count), path);
    return bwrap_hand(bwrap, memfile_open("", 0)) || fail_errno(error, "cannot hide %s", path);
}

static bool add_plan(struct layout *layout, const struct plan *plan, struct error *error)
{
    VEC_EACH (path, &plan->hidden)
        if (!hide_from_command(layout, *path, error))
            return false;
    VEC_EACH (file, &plan->files) {
        struct text contents = {.arena = layout->bwrap->arena};
        text_add(&contents, file->contents);
        if (!bwrap_add_file(layout->bwrap, file->path, &contents, error))
            return false;
    }
    return true;
}

bool mounts_add(struct bwrap *bwrap, const struct view *view, const struct plan *plan, struct error *error)
{
    struct layout layout = {.bwrap = bwrap, .view = view, .grants = plan->grants};
    if (!add_regions(&layout, false, error) || !add_plan(&layout, plan, error))
        return false;
    /* bwrap reads the whole mount table for each bind, so the three that lengthen it most come last. */
    BWRAP_ADD(bwrap, "--dev", "/dev", "--proc", "/proc");
    if (!add_regions(&layout, true, error))
        return false;
    VEC_EACH (cover, &layout.covers)
        BWRAP_ADD(bwrap, "--remount-ro", *cover);
    BWRAP_ADD(bwrap, "--remount-ro", "/");
    return true;
}
