#include "exec/sandbox/overlays.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <linux/mount.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#define OVERLAYS_FOLDER "caches"
/* Relative names need no escaping, whatever commas and colons the real paths have. */
#define LAYERS "lowerdir=lower,upperdir=upper,workdir=work,userxattr"

const char *overlays_add(struct arena *arena, struct overlays *overlays, const char *state, const char *lower,
                         struct error *error)
{
    /* An overlay holds on to the folder that it was mounted on, so one that the user has made anew gets
     * another. */
    struct stat status = {0};
    const bool exists = stat(lower, &status) == 0;
    overlays->parent = path_join(arena, state, OVERLAYS_FOLDER);
    const char *folder = arena_printf(arena, "%s/%016" PRIx64 "-%" PRIx64, overlays->parent,
                                      stable_hash(lower), (uint64_t)status.st_ino);
    const char *merged = path_join(arena, folder, "merged");
    if (exists)
        strings_add(arena, &overlays->folders, folder);
    /* Its time is that of the last use. */
    if (utimensat(AT_FDCWD, merged, NULL, 0) == 0)
        return merged;
    const bool made = folder_make(path_join(arena, folder, "upper"), error) &&
                      folder_make(path_join(arena, folder, "work"), error) &&
                      (symlink(lower, path_join(arena, folder, "lower")) == 0 || errno == EEXIST ||
                       fail_errno(error, "cannot write in %s", folder)) &&
                      folder_make(merged, error);
    return made ? merged : NULL;
}

struct strings overlays_unused(struct arena *arena, const char *state, uint64_t seconds)
{
    const struct strings all = folder_matches(arena, path_join(arena, state, OVERLAYS_FOLDER), "*");
    struct strings unused = {0};
    VEC_EACH (folder, &all) {
        struct stat status;
        if (stat(path_join(arena, *folder, "merged"), &status) != 0 ||
            clock_has_passed(status.st_mtime, seconds))
            strings_add(arena, &unused, *folder);
    }
    return unused;
}

static bool is_mounted(void)
{
    struct statfs system;
    return statfs("merged", &system) == 0 && system.f_type == OVERLAYFS_SUPER_MAGIC;
}

static void mount_once(const char *folder)
{
    if (chdir(folder) != 0)
        return;
    /* A remount drops the cached lookups, so that what the user has downloaded since then shows. */
    if (is_mounted()) {
        syscall(SYS_mount, NULL, "merged", NULL, MS_REMOUNT | MS_NOSUID | MS_NODEV, NULL);
        return;
    }
    FD_SCOPED lock = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* The kernel leaves work/work with no permissions, which would trip whoever removes the state. */
    if (flock(lock, LOCK_EX) == 0 && !is_mounted() &&
        syscall(SYS_mount, "overlay", "merged", "overlay", MS_NOSUID | MS_NODEV, LAYERS) == 0)
        chmod("work/work", S_IRWXU);
}

bool overlays_mount(const struct overlays *overlays)
{
    VEC_EACH (folder, &overlays->folders)
        mount_once(*folder);
    return overlays->folders.count > 0;
}
