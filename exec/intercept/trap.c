#include "exec/intercept/trap.h"

#include "base/quote.h"
#include "base/text.h"
#include "exec/intercept/caller.h"
#include "exec/intercept/protected.h"
#include "exec/intercept/sockets.h"
#include "exec/limits/disk.h"
#include "exec/sandbox/seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/net.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>

static bool answer(int number)
{
    errno = number;
    return false;
}

static pid_t thread_of(const struct trap *trap)
{
    return (pid_t)trap->notice->pid;
}

static uint64_t argument(const struct trap *trap, unsigned position)
{
    const struct seccomp_data *data = &trap->notice->data;
    const uint64_t value = position ? data->args[position - 1] : 0;
    return data->arch & __AUDIT_ARCH_64BIT ? value : (uint32_t)value;
}

static bool fail_to_read(const struct trap *trap)
{
    return errno != EFAULT && errno != ENAMETOOLONG && errno != ESRCH &&
           fail_errno(trap->error, "a change was refused, since its process cannot be read");
}

/* `flags` are the AT_ kind. An empty path is left only where the call is about the descriptor itself. */
static bool read_path_arg(const struct trap *trap, struct call_operand operand, uint64_t flags,
                          struct path_arg *arg)
{
    arg->thread = thread_of(trap);
    arg->start = operand.fd ? (int)argument(trap, operand.fd) : AT_FDCWD;
    arg->path = "";
    if (!operand.path && arg->start < 0)
        return answer(EBADF);
    const uint64_t address = argument(trap, operand.path);
    if (!address)
        return arg->start != AT_FDCWD || (flags & AT_EMPTY_PATH) || answer(EFAULT);
    char path[PATH_MAX];
    if (!caller_read_path(arg->thread, address, path))
        return fail_to_read(trap);
    arg->path = arena_string(trap->scratch, path);
    return *path || (flags & AT_EMPTY_PATH) || answer(ENOENT);
}

static bool find(const struct trap *trap, const struct path_arg *arg, struct target *target)
{
    if (!lookup_find(trap->scratch, trap->lookup, arg, target)) {
        if (errno != ENOTUNIQ)
            return false;
        errno = EACCES;
        return fail(trap->error, "%s was not changed: the journal cannot tell what is mounted there",
                    quote_visible(trap->scratch, arg->path));
    }
    /* Had the thread died, its number could be another's by now. Nothing is done about a scratch file's name.
     */
    return (arg->end == WALK_NAME && target->path && target->region->place == PLACE_SCRATCH) ||
           ioctl(trap->listener_fd, SECCOMP_IOCTL_NOTIF_ID_VALID, &trap->notice->id) == 0;
}

static bool find_name(const struct trap *trap, struct call_operand operand, struct target *target)
{
    struct path_arg arg = {.end = WALK_NAME};
    return read_path_arg(trap, operand, 0, &arg) && find(trap, &arg, target);
}

static struct requester requester_of(const struct trap *trap)
{
    const struct execution *execution = trap->execution;
    return (struct requester){trap->scratch, execution->view, execution->plan->grants, thread_of(trap)};
}

/* Fails with EROFS, as a read-only mount would, and adds a message where no mount protects the name. */
static bool is_unprotected(const struct trap *trap, const struct region *region, bool is_above)
{
    if (!region)
        return true;
    struct stat status;
    if (is_above || lstat(region->path, &status) != 0 || S_ISLNK(status.st_mode))
        error_set(trap->error, false, "%s is protected: %s", quote_visible(trap->scratch, region->path),
                  region->place == PLACE_GIT ? "only git, run directly, may make or change it"
                                             : "only the user may make, move or remove it");
    return answer(EROFS);
}

static bool may_change(const struct trap *trap, const struct target *target, bool makes_folder)
{
    const struct requester requester = requester_of(trap);
    const struct region *region = protected_change(&requester, target, makes_folder);
    /* git-lfs tries to add its hooks whenever git runs it, and safesh does without them. */
    if (region && trap->execution->plan->git.program != PLAN_GIT)
        git_protection_explain(trap->git_protection, target->path, trap->error);
    return is_unprotected(trap, region, false);
}

static bool is_checkout(const void *requester)
{
    return protected_is_checking_out(requester);
}

static bool spares_git(const struct trap *trap, enum git_change_kind kind, const char *path, const char *from)
{
    const struct requester requester = requester_of(trap);
    return (requester.grants & GRANT_HOOKS) ||
           git_protection_allows(trap->git_protection,
                                 (struct git_change){kind, path, from, is_checkout, &requester}, trap->error);
}

static enum git_change_kind kind_of(enum touch touch)
{
    if (touch == TOUCH_METADATA || touch == TOUCH_MODE || touch == TOUCH_ALIAS)
        return GIT_CHANGE_METADATA;
    return touch == TOUCH_NAME ? GIT_CHANGE_REMOVE : GIT_CHANGE_WRITE;
}

static bool may_arrive(const struct trap *trap, const char *from, const char *path)
{
    const struct requester requester = requester_of(trap);
    return is_unprotected(trap, protected_arrival(&requester, from, path), true);
}

/* Anything else is private to the sandbox, or read-only. */
static bool is_journaled(const struct trap *trap, const struct target *target)
{
    if (!target->path)
        return false;
    const enum place place = target->region->place;
    if (place == PLACE_WORKSPACE || place == PLACE_WRITE_GRANT)
        return trap->execution->plan->grants & GRANT_WORKSPACE;
    return place == PLACE_GIT || place == PLACE_PROTECTED;
}

static const char *on_host(const struct trap *trap, const struct target *target)
{
    return recorder_host_path(trap->scratch, trap->execution->recorder, target->path);
}

/* `by_fd` says that the call reaches the file through an fd, whatever its name leads to by then. */
static bool record_target(const struct trap *trap, const struct target *target, enum touch touch, bool by_fd)
{
    struct recorder *recorder = trap->execution->recorder;
    if (target->link)
        return recorder_touch_open(recorder, target->link, target->old_path, touch, trap->error);
    return !is_journaled(trap, target) ||
           (may_change(trap, target, false) && spares_git(trap, kind_of(touch), target->path, NULL) &&
            (by_fd ? recorder_touch_by_fd : recorder_touch)(recorder, on_host(trap, target), touch,
                                                            trap->error));
}

static bool record(const struct trap *trap, const struct target *target, enum touch touch)
{
    return record_target(trap, target, touch, false);
}

static bool names_an_fd(const char *path)
{
    return !*path || ((starts_with(path, "/proc/") || starts_with(path, "/dev/")) &&
                      matches_extended("/@(dev/std*|dev/fd/+([0-9])|proc/*/fd/+([0-9]))", path, 0));
}

static bool record_path_arg(const struct trap *trap, const struct path_arg *arg, enum touch touch)
{
    /* The fast path for an fd. Its link cannot be read if the process is not dumpable. */
    struct lookup *lookup = trap->lookup;
    const char *seen = *arg->path || lookup->rearranged
                           ? NULL
                           : caller_read_link(trap->scratch, &lookup->links, arg->thread, arg->start);
    if (seen) {
        if (recorder_touch_open(trap->execution->recorder, caller_link(arg->thread, arg->start).text, seen,
                                touch, trap->error))
            return true;
        if (errno == EBUSY)
            return false;
        trap->error->text[0] = '\0';
    }
    struct target target;
    return find(trap, arg, &target) && record_target(trap, &target, touch, names_an_fd(arg->path));
}

static bool open_with(const struct trap *trap, const struct call *call, uint64_t flags, bool in_root)
{
    const bool makes = flags & O_CREAT, is_new = makes && (flags & O_EXCL);
    const uint64_t access = flags & O_ACCMODE;
    /* O_TMPFILE includes O_DIRECTORY. Such a file matters only once it is linked. */
    if ((flags & O_PATH) || (!makes && (flags & O_DIRECTORY)) || !(access || makes || (flags & O_TRUNC)))
        return true;
    struct path_arg arg = {.end = flags & O_NOFOLLOW ? WALK_NOFOLLOW : WALK_FOLLOW,
                           .may_be_missing = makes,
                           .start_is_root = in_root};
    if (is_new)
        arg.end = WALK_NAME;
    /* With O_RDWR, a mapping can write anywhere in spite of O_APPEND. */
    const bool only_grows = !(flags & O_TRUNC) && (!access || (access == O_WRONLY && (flags & O_APPEND)));
    const enum touch touch = only_grows ? TOUCH_APPEND : flags & O_TRUNC ? TOUCH_REWRITE : TOUCH_WRITE;
    if (!read_path_arg(trap, call->first, 0, &arg))
        return false;
    if (!is_new)
        return record_path_arg(trap, &arg, touch);
    struct target target;
    return find(trap, &arg, &target) && record(trap, &target, target.is_absent ? TOUCH_MAKE : TOUCH_NAME);
}

static bool on_open(const struct trap *trap, const struct call *call)
{
    const uint64_t flags = call->flags ? argument(trap, call->flags) : O_WRONLY | O_CREAT | O_TRUNC;
    return open_with(trap, call, flags, false);
}

static bool on_open_how(const struct trap *trap, const struct call *call)
{
    struct open_how how;
    if (!caller_read(thread_of(trap), argument(trap, call->flags), &how, sizeof how))
        return fail_to_read(trap);
    return open_with(trap, call, how.flags, how.resolve & RESOLVE_IN_ROOT);
}

static bool on_write(const struct trap *trap, const struct call *call)
{
    struct path_arg arg = {.end = WALK_FOLLOW};
    return read_path_arg(trap, call->first, 0, &arg) && record_path_arg(trap, &arg, TOUCH_WRITE);
}

/* fallocate's offset is number 0, and its length number 1. A 32-bit ABI passes each in two words. */
static uint64_t extent_argument(const struct trap *trap, unsigned number)
{
    return trap->notice->data.arch & __AUDIT_ARCH_64BIT
               ? argument(trap, 3 + number)
               : argument(trap, 3 + 2 * number) | argument(trap, 4 + 2 * number) << 32;
}

/* This takes space at once and writes nothing, so the watchdog would be too late, and blame nobody. */
static bool on_allocate(const struct trap *trap, const struct call *call)
{
    const struct proc_path link = caller_link(thread_of(trap), (int)argument(trap, call->first.fd));
    const bool takes_space =
        !(argument(trap, 2) & (FALLOC_FL_PUNCH_HOLE | FALLOC_FL_COLLAPSE_RANGE | FALLOC_FL_INSERT_RANGE));
    return (!takes_space ||
            disk_may_allocate(link.text, extent_argument(trap, 0), extent_argument(trap, 1), trap->error)) &&
           on_write(trap, call);
}

/* Runtimes set O_NONBLOCK on whatever they read. The mode of a descriptor's link tells how it was opened. */
static bool on_set_flags(const struct trap *trap, const struct call *call)
{
    const struct proc_path link = caller_link(thread_of(trap), (int)argument(trap, call->first.fd));
    struct stat status;
    return (lstat(link.text, &status) == 0 && !(status.st_mode & S_IWUSR)) || on_write(trap, call);
}

static bool has_mapped_ids(const struct trap *trap, const struct call *call)
{
    for (unsigned i = 0; call->ids && call->ids[i]; i++)
        if (call->ids[i] != '-' &&
            !caller_has_id(thread_of(trap), call->ids[i] == 'g', (uint32_t)argument(trap, i + 1)))
            return false;
    return true;
}

/* The kernel answers EINVAL to an id that the user namespace lacks. Programs expect, and handle, EPERM. */
static bool on_set_ids(const struct trap *trap, const struct call *call)
{
    return has_mapped_ids(trap, call) || answer(EPERM);
}

static bool on_metadata(const struct trap *trap, const struct call *call)
{
    const uint64_t flags = argument(trap, call->flags);
    const bool follows = call->kind == CALL_METADATA && !(flags & AT_SYMLINK_NOFOLLOW);
    struct path_arg arg = {.end = follows ? WALK_FOLLOW : WALK_NOFOLLOW};
    if (!read_path_arg(trap, call->first, flags, &arg))
        return false;
    if (has_mapped_ids(trap, call))
        return record_path_arg(trap, &arg, strstr(call->name, "utime") ? TOUCH_METADATA : TOUCH_MODE);
    struct target target;
    return find(trap, &arg, &target) && answer(EPERM);
}

static bool on_name(const struct trap *trap, const struct call *call)
{
    struct target target;
    struct stat status;
    if (!find_name(trap, call->first, &target))
        return false;
    if (call->kind == CALL_SYMLINK && target.path &&
        (!may_arrive(trap, NULL, target.path) ||
         (is_journaled(trap, &target) && !spares_git(trap, GIT_CHANGE_WRITE, target.path, NULL))))
        return false;
    if (call->kind == CALL_SYMLINK && is_journaled(trap, &target))
        return may_change(trap, &target, false) &&
               recorder_link(trap->execution->recorder, NULL, on_host(trap, &target), trap->error);
    if (record(trap, &target, TOUCH_NAME))
        return true;
    /* Installers remove files that may not be there, and expect to be told so. */
    if (errno == EROFS && target.path && (starts_with(call->name, "unlink") || equals(call->name, "rmdir")) &&
        lstat(target.path, &status) != 0) {
        trap->error->text[0] = '\0';
        return answer(ENOENT);
    }
    return false;
}

/* `mkdir -p` tries every folder on its way, protected ones too. */
static bool on_mkdir(const struct trap *trap, const struct call *call)
{
    struct target target;
    struct stat status;
    if (!find_name(trap, call->first, &target))
        return false;
    if (!is_journaled(trap, &target))
        return true;
    if (lstat(on_host(trap, &target), &status) == 0)
        return answer(EEXIST);
    return may_change(trap, &target, true) && spares_git(trap, GIT_CHANGE_MKDIR, target.path, NULL) &&
           recorder_touch(trap->execution->recorder, on_host(trap, &target), TOUCH_NAME, trap->error);
}

static bool on_link(const struct trap *trap, const struct call *call)
{
    const uint64_t flags = argument(trap, call->flags);
    struct path_arg arg = {.end = flags & AT_SYMLINK_FOLLOW ? WALK_FOLLOW : WALK_NOFOLLOW};
    struct target from, to;
    if (!read_path_arg(trap, call->first, flags, &arg) || !find(trap, &arg, &from) ||
        !find_name(trap, call->second, &to))
        return false;
    if (!is_journaled(trap, &to))
        return true;
    /* On this answer, the kernel's own for another mount, programs copy instead. */
    const struct requester requester = requester_of(trap);
    if (from.path && (!is_journaled(trap, &from) || protected_change(&requester, &from, false)))
        return answer(EXDEV);
    if (!spares_git(trap, GIT_CHANGE_WRITE, to.path, NULL))
        return false;
    if (!from.path)
        return record(trap, &to, TOUCH_NAME) && record(trap, &from, TOUCH_ALIAS);
    return may_arrive(trap, from.path, to.path) && may_change(trap, &to, false) &&
           recorder_link(trap->execution->recorder, on_host(trap, &from), on_host(trap, &to), trap->error);
}

static bool on_rename(const struct trap *trap, const struct call *call)
{
    const bool exchange = argument(trap, call->flags) & RENAME_EXCHANGE;
    struct target from, to;
    if (!find_name(trap, call->first, &from) || !find_name(trap, call->second, &to))
        return false;
    /* One of them is then on another mount, or spelled `.`, and the kernel refuses. */
    if (!is_journaled(trap, &from) || !is_journaled(trap, &to))
        return true;
    /* mv tries this first, also for a move into a folder. */
    struct stat status;
    if (argument(trap, call->flags) == RENAME_NOREPLACE && lstat(on_host(trap, &to), &status) == 0 &&
        lstat(on_host(trap, &from), &status) == 0)
        return answer(EEXIST);
    return may_change(trap, &from, false) && may_change(trap, &to, false) &&
           may_arrive(trap, from.path, to.path) && (!exchange || may_arrive(trap, to.path, from.path)) &&
           spares_git(trap, exchange ? GIT_CHANGE_WRITE : GIT_CHANGE_REMOVE, from.path, NULL) &&
           spares_git(trap, GIT_CHANGE_RENAME, to.path, from.path) &&
           recorder_move(trap->execution->recorder, on_host(trap, &from), on_host(trap, &to), exchange,
                         trap->error);
}

static bool connect_to(const struct trap *trap, const struct path_arg *arg)
{
    struct target target;
    if (!find(trap, arg, &target))
        return false;
    if (!target.path || !socket_is_the_hosts(trap->scratch, trap->execution, thread_of(trap), target.path))
        return true;
    error_set(
        trap->error, false,
        "%s is not the socket of a server in the sandbox: start one as a background job, or the user can "
        "add it to paths.sockets",
        quote_visible(trap->scratch, target.path));
    return answer(ECONNREFUSED);
}

static bool use_address(const struct trap *trap, bool binds, uint64_t address, uint32_t length)
{
    struct sockaddr_un name = {0};
    if (length > sizeof name)
        return true;
    if (!caller_read(thread_of(trap), address, &name, length))
        return fail_to_read(trap);
    if (name.sun_family != AF_UNIX || !name.sun_path[0])
        return true;
    const struct path_arg arg = {thread_of(trap), AT_FDCWD,
                                 arena_copy(trap->scratch, name.sun_path, sizeof name.sun_path),
                                 .end = binds ? WALK_NAME : WALK_FOLLOW};
    return binds ? record_path_arg(trap, &arg, TOUCH_NAME) : connect_to(trap, &arg);
}

static bool on_address(const struct trap *trap, const struct call *call)
{
    return use_address(trap, call->kind == CALL_BIND, argument(trap, call->first.path),
                       (uint32_t)argument(trap, call->first.path + 1U));
}

/* i386 has the three arguments of bind and connect in memory. */
static bool on_socketcall(const struct trap *trap, const struct call *call)
{
    uint32_t words[3];
    if (!caller_read(thread_of(trap), argument(trap, call->first.path), words, sizeof words))
        return fail_to_read(trap);
    return use_address(trap, argument(trap, 1) == SYS_BIND, words[1], words[2]);
}

/* The source need not be a path at all. */
static bool on_mount(const struct trap *trap, const struct call *call)
{
    struct path_arg arg = {.end = WALK_FOLLOW};
    struct target source;
    const bool is_known =
        read_path_arg(trap, call->first, argument(trap, call->flags), &arg) && find(trap, &arg, &source);
    lookup_note_mount(trap->lookup, is_known ? source.path : NULL);
    return true;
}

static bool (*const handlers[])(const struct trap *, const struct call *) = {
    [CALL_OPEN] = on_open,           [CALL_OPEN_HOW] = on_open_how, [CALL_WRITE] = on_write,
    [CALL_SET_FLAGS] = on_set_flags, [CALL_METADATA] = on_metadata, [CALL_LINK_METADATA] = on_metadata,
    [CALL_NAME] = on_name,           [CALL_MKDIR] = on_mkdir,       [CALL_SYMLINK] = on_name,
    [CALL_LINK] = on_link,           [CALL_RENAME] = on_rename,     [CALL_BIND] = on_address,
    [CALL_CONNECT] = on_address,     [CALL_SET_IDS] = on_set_ids,   [CALL_SOCKETCALL] = on_socketcall,
    [CALL_MOUNT] = on_mount,         [CALL_ALLOCATE] = on_allocate,
};

bool trap_handle(const struct trap *trap)
{
    const struct call *call = filter_find_call(&trap->notice->data);
    if (!call)
        return answer(ENOSYS);
    if (trap->execution->recorder)
        recorder_set_thread(trap->execution->recorder, thread_of(trap));
    return handlers[call->kind](trap, call);
}
