/* The mount helper is a child process that assembles the file tree in a mount namespace of its own, starts
 * bwrap there as another child of the supervisor, and exits.
 *
 * bwrap is given that tree as one recursive bind, with no restriction of its own, and yet the command cannot
 * make any of it writable. The helper has set each mount's flags (read-only, nosuid, nodev) in a user
 * namespace where it has capabilities, and a bind keeps them. bwrap then creates a user namespace below that
 * one. When the kernel copies mounts into a less privileged namespace it locks them (mount_namespaces(7)):
 * their flags cannot be cleared, and none can be unmounted or moved to uncover what lies beneath, whatever
 * capabilities a command gains in further namespaces of its own. bwrap pivots into the tree and detaches the
 * host's, so no path leads out. The process that bwrap leaves outside is in the user namespace above, so its
 * view of the host cannot be had through /proc.
 *
 * Commands of one workspace see each other there, but their user namespaces are siblings. The kernel
 * therefore refuses one the other's memory, environment, fds and root folder, and so its grants. */
#include "exec/sandbox/start.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/wait_status.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum start_result { START_FAILED, START_CANNOT_MOUNT, START_DONE };

/* The helper shares the supervisor's memory, but has descriptors of its own. */
struct mount_helper {
    struct bwrap *bwrap;
    const char *program;
    const struct shared_namespaces *shared;
    bool assembles; /* Otherwise bwrap has the arguments with which to make the tree. */
    enum start_result result;
    pid_t pid; /* bwrap's. */
    struct error *error;
};

static bool send_last_arguments(const struct bwrap *bwrap, int fd)
{
    static const char root[] = "--dev-bind\0" ROOTFS_PLACE "\0/";
    struct text text = {.arena = bwrap->arena};
    text_add_bytes(&text, root, sizeof root);
    const struct strings proc =
        bwrap->rootfs.shows_proc ? (struct strings){0} : bwrap_proc_arguments(bwrap->arena);
    VEC_EACH (argument, &proc)
        text_add_bytes(&text, *argument, strlen(*argument) + 1);
    return fd_write_all(fd, text.bytes, text.length);
}

/* bwrap loads while the tree is assembled, and then waits for the end of its arguments. Without them it
 * has no files to run. */
static enum start_result start_assembled(struct mount_helper *helper)
{
    struct bwrap *bwrap = helper->bwrap;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return START_FAILED;
    FD_SCOPED arguments = ends[1];
    BWRAP_ADD(bwrap, "--args", arena_printf(bwrap->arena, "%zu", bwrap->descriptors.count));
    if (!bwrap_hand(bwrap, ends[0]) || !bwrap_spawn(bwrap, helper->program, &helper->pid, helper->error))
        return START_FAILED;
    if (rootfs_assemble(bwrap->arena, &bwrap->rootfs, helper->error) && send_last_arguments(bwrap, arguments))
        return START_DONE;
    return rootfs_can_assemble() ? START_FAILED : START_CANNOT_MOUNT;
}

bool namespace_enter(int folder, const char *name)
{
    FD_SCOPED namespace = openat(folder, name, O_RDONLY | O_CLOEXEC);
    return namespace >= 0 && setns(namespace, 0) == 0;
}

/* The daemon's user namespace serves for the mounts too. bwrap's lies below it, so that a command has no
 * rights over what is shared. A caller in a pid namespace that is no ancestor of the workspace's cannot join
 * that. */
static bool join_shared(const struct shared_namespaces *shared, bool *shares_processes)
{
    if (!namespace_enter(shared->folder, "user") || !namespace_enter(shared->folder, "net"))
        return false;
    if (shared->own_processes)
        return true;
    *shares_processes = namespace_enter(shared->folder, "pid");
    return *shares_processes ? namespace_enter(shared->folder, "ipc") : errno == EINVAL;
}

/* Process 1's mount namespace has the overlays, and the /proc of its pid namespace, which bwrap needs too. */
static bool copy_shared_mounts(const struct overlays *overlays, int namespaces, bool shares_processes)
{
    FD_SCOPED own = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC);
    if (own < 0 || !namespace_enter(namespaces, "mnt"))
        return false;
    FD_SCOPED caches = overlays_mount(overlays) ? rootfs_copy_mounts(overlays->parent) : -1;
    FD_SCOPED proc = rootfs_copy_mounts("/proc");
    if (proc < 0 || setns(own, CLONE_NEWNS) != 0)
        return false;
    if (caches >= 0)
        rootfs_place_mounts(caches, overlays->parent);
    return !shares_processes || rootfs_place_mounts(proc, "/proc");
}

static enum start_result enter_namespaces(const struct mount_helper *helper)
{
    const bool shares_network = helper->shared->folder >= 0;
    bool shares_processes = false;
    if (shares_network && !join_shared(helper->shared, &shares_processes)) {
        error_set(helper->error, true, "cannot enter the workspace's namespaces");
        return START_FAILED;
    }
    if (!shares_network)
        BWRAP_ADD(helper->bwrap, "--unshare-net");
    if (!shares_processes)
        BWRAP_ADD(helper->bwrap, "--unshare-pid", "--as-pid-1", "--unshare-ipc");
    /* A helper that cannot mount takes process 1's mounts, which have its /proc. */
    if (!helper->assembles)
        return !shares_processes || namespace_enter(helper->shared->folder, "mnt") ? START_DONE
                                                                                   : START_FAILED;
    helper->bwrap->rootfs.shows_proc = shares_processes;
    if (shares_network
            ? unshare(CLONE_NEWNS) == 0 && copy_shared_mounts(&helper->bwrap->rootfs.overlays,
                                                              helper->shared->folder, shares_processes)
            : rootfs_unshare(helper->bwrap->arena))
        return START_DONE;
    /* ENOSPC and EINVAL are from a kernel with user namespaces turned off or left out. */
    if (errno == EPERM || errno == EACCES || errno == ENOSYS || errno == ENOSPC || errno == EINVAL)
        return START_CANNOT_MOUNT;
    error_set(helper->error, true, "cannot prepare the sandbox's mounts");
    return START_FAILED;
}

static enum start_result start_bwrap(struct mount_helper *helper)
{
    const enum start_result entered = enter_namespaces(helper);
    if (entered != START_DONE)
        return entered;
    if (helper->assembles)
        return start_assembled(helper);
    return bwrap_spawn(helper->bwrap, helper->program, &helper->pid, helper->error) ? START_DONE
                                                                                    : START_FAILED;
}

/* What it adds to the call of bwrap goes into a copy, so that a second helper starts afresh. */
static void run_helper(void *context)
{
    struct mount_helper *helper = context;
    ARENA_SCOPED(arena);
    struct bwrap *original = helper->bwrap, copy = *original;
    copy.arena = &arena;
    copy.as_sibling = true;
    helper->bwrap = &copy;
    helper->result = start_bwrap(helper);
    helper->bwrap = original;
}

/* With fork, the copy of the page tables and the faults after it would be a fifteenth of a start. */
static pid_t vfork_helper(struct mount_helper *helper)
{
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork): it never returns. */
    const pid_t child = vfork();
    if (child == 0)
        syscall(SYS_exit_group, !memory_guard(run_helper, helper));
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    return child;
}

static enum start_result start_helper(struct mount_helper helper, pid_t *pid)
{
    error_set(helper.error, false, "cannot start bwrap");
    const pid_t child = vfork_helper(&helper);
    if (child < 0)
        error_set(helper.error, true, "cannot start a process for the sandbox");
    else
        status_await(child);
    *pid = helper.pid;
    if (helper.result != START_DONE && helper.pid > 0) {
        kill(helper.pid, SIGKILL);
        status_await(helper.pid);
    }
    return helper.result;
}

/* bwrap makes the tree itself only on a machine where the helper cannot mount at all: before Linux 5.12, or
 * under a policy that lets only bwrap do so. bwrap follows symlinks to a mount point, so it must never get a
 * step that the helper has refused. */
bool sandbox_start(struct bwrap *bwrap, const char *program, const struct shared_namespaces *shared,
                   pid_t *pid, struct error *error)
{
    struct mount_helper helper = {bwrap, program, shared, .assembles = true, .error = error};
    const enum start_result result = start_helper(helper, pid);
    if (result != START_CANNOT_MOUNT)
        return result == START_DONE;
    helper.assembles = false;
    return bwrap_add_tree(bwrap, error) && start_helper(helper, pid) == START_DONE;
}
