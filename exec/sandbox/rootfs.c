/* bwrap reads the whole mount table again for each bind, which makes it ten times dearer than these calls. */
#include "exec/sandbox/rootfs.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COVER "/cover"

enum {
    FOR_DEVICES = MOUNT_ATTR_NOSUID,
    FOR_WRITING = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV,
    FOR_READING = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV | MOUNT_ATTR_RDONLY,
};

/* /dev is what bwrap's --dev makes. */
static const char *const devices[] = {"/dev/null",   "/dev/zero",    "/dev/full",
                                      "/dev/random", "/dev/urandom", "/dev/tty"};
static const struct {
    const char *path, *target;
} device_links[] = {
    {"/dev/stdin", "/proc/self/fd/0"}, {"/dev/stdout", "/proc/self/fd/1"}, {"/dev/stderr", "/proc/self/fd/2"},
    {"/dev/fd", "/proc/self/fd"},      {"/dev/core", "/proc/kcore"},       {"/dev/ptmx", "pts/ptmx"},
};

/* Names and values, in turn. */
static const char *const tmpfs_options[] = {"mode", "0755", NULL};
static const char *const devpts_options[] = {"mode", "0620", "ptmxmode", "0666", NULL};

struct builder {
    struct arena *arena;
    int root;
    VEC(int) unsealed; /* The mounts that end up read-only, but may yet need mount points. */
};

static bool write_setting(const char *path, const char *text)
{
    FD_SCOPED fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && fd_write_all(fd, text, strlen(text));
}

/* No mount made in a less privileged namespace spreads back to the host. */
bool rootfs_unshare(struct arena *arena)
{
    const unsigned user = geteuid(), group = getegid();
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", arena_printf(arena, "%u %u 1", user, user)) &&
           write_setting("/proc/self/gid_map", arena_printf(arena, "%u %u 1", group, group));
}

/* Commands can plant symlinks on the way to a mount point, so none is ever followed. */
static int open_within(const struct builder *builder, const char *path, int flags)
{
    return direct_open(builder->root, path, flags, RESOLVE_IN_ROOT);
}

/* Opens `path`, having made it and the folders above it if they are missing. */
static int open_or_make(const struct builder *builder, const char *path, bool is_folder)
{
    const int found = open_within(builder, path, O_PATH);
    if (found >= 0 || errno != ENOENT)
        return found;
    FD_SCOPED parent = open_or_make(builder, path_parent(builder->arena, path), true);
    if (parent < 0)
        return -1;
    const char *name = path_name(path);
    const int made = is_folder ? mkdirat(parent, name, 0755) : mknodat(parent, name, S_IFREG | 0444, 0);
    return made == 0 || errno == EEXIST ? open_within(builder, path, O_PATH) : -1;
}

static bool make(const struct builder *builder, const char *path, bool is_folder)
{
    FD_SCOPED fd = open_or_make(builder, path, is_folder);
    return fd >= 0;
}

static bool make_link(const struct builder *builder, const char *path, const char *target)
{
    FD_SCOPED parent = open_or_make(builder, path_parent(builder->arena, path), true);
    return parent >= 0 && symlinkat(target, parent, path_name(path)) == 0;
}

static bool make_file(const struct builder *builder, const struct rootfs_step *step)
{
    if (!make(builder, path_parent(builder->arena, step->path), true))
        return false;
    FD_SCOPED fd = open_within(builder, step->path, O_WRONLY | O_CREAT | O_EXCL);
    return fd >= 0 && fd_write_all(fd, step->source, step->length) &&
           (step->kind != ROOTFS_SCRIPT || fchmod(fd, 0555) == 0);
}

/* Only adds restrictions. */
static bool restrict_mount(int mount, unsigned attributes, unsigned flags)
{
    const struct mount_attr change = {.attr_set = attributes};
    return syscall(SYS_mount_setattr, mount, "", AT_EMPTY_PATH | flags, &change, sizeof change) == 0;
}

/* A mount on the root itself is refused: later steps would land beneath it. */
static bool attach(const struct builder *builder, int mount, const char *path)
{
    struct stat status;
    if (mount < 0 || equals(path, "/") || fstat(mount, &status) != 0)
        return false;
    FD_SCOPED point = open_or_make(builder, path, S_ISDIR(status.st_mode));
    return point >= 0 && syscall(SYS_move_mount, mount, "", point, "",
                                 MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) == 0;
}

int rootfs_copy_mounts(const char *path)
{
    return (int)syscall(SYS_open_tree, AT_FDCWD, path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
}

bool rootfs_place_mounts(int mounts, const char *path)
{
    return syscall(SYS_move_mount, mounts, "", AT_FDCWD, path, MOVE_MOUNT_F_EMPTY_PATH) == 0;
}

static bool bind_path(const struct builder *builder, const char *source, const char *path,
                      unsigned attributes)
{
    FD_SCOPED mount = rootfs_copy_mounts(source);
    if (mount < 0)
        return errno == ENOENT;
    return restrict_mount(mount, attributes, AT_RECURSIVE) && attach(builder, mount, path);
}

/* Gives a mount that is attached nowhere yet, or -1. */
static int new_filesystem(const char *type, const char *const *options, unsigned attributes)
{
    FD_SCOPED context = (int)syscall(SYS_fsopen, type, FSOPEN_CLOEXEC);
    if (context < 0)
        return -1;
    for (; *options; options += 2)
        if (syscall(SYS_fsconfig, context, FSCONFIG_SET_STRING, options[0], options[1], 0) != 0)
            return -1;
    if (syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) != 0)
        return -1;
    return (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, attributes);
}

static int new_empty_folder(struct builder *builder)
{
    const int mount = new_filesystem("tmpfs", tmpfs_options, FOR_WRITING);
    VEC_PUSH(builder->arena, &builder->unsealed, mount);
    return mount;
}

/* The bind keeps the file, so its name serves the next one too. */
static bool cover(const struct builder *builder, const struct rootfs_step *step)
{
    struct rootfs_step file = *step;
    file.path = COVER;
    return make_file(builder, &file) && bind_path(builder, ROOTFS_PLACE COVER, step->path, FOR_READING) &&
           unlink(ROOTFS_PLACE COVER) == 0;
}

static bool take_step(struct builder *builder, const struct rootfs_step *step)
{
    switch (step->kind) {
    case ROOTFS_READ:
        return bind_path(builder, step->source, step->path, FOR_READING);
    case ROOTFS_WRITE:
        return bind_path(builder, step->source, step->path, FOR_WRITING);
    case ROOTFS_DEVICE:
        return bind_path(builder, step->source, step->path, FOR_DEVICES);
    case ROOTFS_EMPTY_FOLDER:
        return attach(builder, new_empty_folder(builder), step->path);
    case ROOTFS_COVER:
        return cover(builder, step);
    case ROOTFS_LINK:
        return make_link(builder, step->path, step->source);
    case ROOTFS_SCRIPT:
    case ROOTFS_FILE:
        return make_file(builder, step);
    }
    return false;
}

static bool make_dev(const struct builder *builder)
{
    FD_SCOPED folder = new_filesystem("tmpfs", tmpfs_options, FOR_WRITING);
    FD_SCOPED terminals = new_filesystem("devpts", devpts_options, FOR_DEVICES | MOUNT_ATTR_NOEXEC);
    bool made = attach(builder, folder, "/dev") && attach(builder, terminals, "/dev/pts") &&
                make(builder, "/dev/shm", true);
    for (size_t i = 0; i < COUNT_OF(devices) && made; i++)
        made = bind_path(builder, devices[i], devices[i], FOR_DEVICES);
    for (size_t i = 0; i < COUNT_OF(device_links) && made; i++)
        made = make_link(builder, device_links[i].path, device_links[i].target);
    return made;
}

bool rootfs_can_assemble(void)
{
    FD_SCOPED trial = new_filesystem("tmpfs", tmpfs_options, FOR_WRITING);
    return (trial >= 0 && restrict_mount(trial, FOR_READING, 0)) ||
           (errno != ENOSYS && errno != EPERM && errno != EACCES);
}

bool rootfs_assemble(struct arena *arena, const struct rootfs *rootfs, struct error *error)
{
    struct builder builder = {.arena = arena};
    builder.root = new_empty_folder(&builder);
    bool made = (builder.root >= 0 && rootfs_place_mounts(builder.root, ROOTFS_PLACE) && make_dev(&builder) &&
                 (rootfs->shows_proc ? bind_path(&builder, "/proc", "/proc", FOR_WRITING)
                                     : make(&builder, "/proc", true))) ||
                fail_errno(error, "cannot make the sandbox's root");
    VEC_EACH (step, &rootfs->steps)
        made = made && (take_step(&builder, step) || fail_errno(error, "cannot put %s into the sandbox",
                                                                quote_visible(arena, step->path)));
    const bool placed = made;
    VEC_EACH (mount, &builder.unsealed) {
        made = made && restrict_mount(*mount, FOR_READING, 0);
        fd_close(mount);
    }
    return made || (placed && fail(error, "cannot make the sandbox's root read-only"));
}
