#include "exec/intercept/handlers.h"

#include "base/quote.h"
#include "exec/intercept/caller.h"
#include "exec/intercept/protected.h"
#include "exec/sandbox/syscalls.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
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

static pid_t thread_of(const struct call_handler *handler)
{
    return (pid_t)handler->notice->pid;
}

static uint64_t argument(const struct call_handler *handler, unsigned position)
{
    const struct seccomp_data *data = &handler->notice->data;
    const uint64_t value = position ? data->args[position - 1] : 0;
    return data->arch & __AUDIT_ARCH_64BIT ? value : (uint32_t)value;
}

static bool fail_to_read(const struct call_handler *handler)
{
    return errno != EFAULT && errno != ENAMETOOLONG && errno != ESRCH &&
           fail_errno(handler->error, "a change was refused, since its process cannot be read");
}

/* `flags` are the AT_ kind. An empty path is left only where the call is about the descriptor itself. */
static bool read_route(const struct call_handler *handler, struct call_operand operand, uint64_t flags,
                       struct route *route)
{
    route->thread = thread_of(handler);
    route->start = operand.fd ? (int)argument(handler, operand.fd) : AT_FDCWD;
    route->path = "";
    if (!operand.path && route->start < 0)
        return answer(EBADF);
    const uint64_t address = argument(handler, operand.path);
    if (!address)
        return route->start != AT_FDCWD || (flags & AT_EMPTY_PATH) || answer(EFAULT);
    char path[PATH_MAX];
    if (!caller_read_path(route->thread, address, path))
        return fail_to_read(handler);
    route->path = arena_string(handler->scratch, path);
    return *path || (flags & AT_EMPTY_PATH) || answer(ENOENT);
}

static bool find(const struct call_handler *handler, const struct route *route, struct target *target)
{
    if (!lookup_find(handler->scratch, handler->lookup, route, target)) {
        if (errno != ENOTUNIQ)
            return false;
        errno = EACCES;
        return fail(handler->error, "%s was not changed: the journal cannot tell what is mounted there",
                    quote_visible(handler->scratch, route->path));
    }
    /* Had the thread died, its number could be another's by now. */
    return ioctl(handler->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &handler->notice->id) == 0;
}

static bool find_name(const struct call_handler *handler, struct call_operand operand, struct target *target)
{
    struct route route = {.end = WALK_NAME};
    return read_route(handler, operand, 0, &route) && find(handler, &route, target);
}

static struct guard guard_of(const struct call_handler *handler)
{
    const struct execution *execution = handler->execution;
    return (struct guard){handler->scratch, execution->view, execution->plan->grants, thread_of(handler)};
}

/* Gives the answer of a read-only mount, and explains it where there is none. */
static bool is_unguarded(const struct call_handler *handler, const struct region *region, bool is_above)
{
    if (!region)
        return true;
    struct stat status;
    if (is_above || lstat(region->path, &status) != 0 || S_ISLNK(status.st_mode))
        error_set(handler->error, false, "%s is protected: %s", quote_visible(handler->scratch, region->path),
                  region->place == PLACE_GIT ? "only git, run directly, may make or change it"
                                             : "only the user may make, move or remove it");
    return answer(EROFS);
}

static bool may_change(const struct call_handler *handler, const char *path, bool makes_folder)
{
    const struct guard guard = guard_of(handler);
    return is_unguarded(handler, protected_change(&guard, path, makes_folder), false);
}

static bool may_arrive(const struct call_handler *handler, const char *from, const char *path)
{
    const struct guard guard = guard_of(handler);
    return is_unguarded(handler, protected_arrival(&guard, from, path), true);
}

/* Anything else is private to the sandbox, or read-only. */
static bool is_journaled(const struct call_handler *handler, const struct target *target)
{
    if (!target->path)
        return false;
    const enum place place = view_region(handler->execution->view, target->path)->place;
    if (place == PLACE_WORKSPACE || place == PLACE_WRITE_GRANT)
        return handler->execution->plan->grants & GRANT_WORKSPACE;
    return place == PLACE_GIT || place == PLACE_PROTECTED;
}

static bool record(const struct call_handler *handler, const struct target *target, enum touch touch)
{
    struct recorder *recorder = handler->execution->recorder;
    if (target->link)
        return recorder_touch_open(recorder, target->link, touch, handler->error);
    return !is_journaled(handler, target) || (may_change(handler, target->path, false) &&
                                              recorder_touch(recorder, target->path, touch, handler->error));
}

static bool record_route(const struct call_handler *handler, const struct route *route, enum touch touch)
{
    /* The quick way for a descriptor. It is closed to us if the process is not dumpable. */
    if (!*route->path && !handler->lookup->rearranged) {
        if (recorder_touch_open(handler->execution->recorder, caller_link(route->thread, route->start).text,
                                touch, handler->error))
            return true;
        handler->error->text[0] = '\0';
    }
    struct target target;
    return find(handler, route, &target) && record(handler, &target, touch);
}

static bool open_with(const struct call_handler *handler, const struct call *call, uint64_t flags,
                      bool in_root)
{
    const bool makes = flags & O_CREAT, is_new = makes && (flags & O_EXCL);
    const uint64_t access = flags & O_ACCMODE;
    /* O_TMPFILE includes O_DIRECTORY. Such a file matters only once it is linked. */
    if ((flags & O_PATH) || (!makes && (flags & O_DIRECTORY)) || !(access || makes || (flags & O_TRUNC)))
        return true;
    struct route route = {.end = flags & O_NOFOLLOW ? WALK_NOFOLLOW : WALK_FOLLOW,
                          .may_be_missing = makes,
                          .start_is_root = in_root};
    if (is_new)
        route.end = WALK_NAME;
    /* With O_RDWR, a mapping can write anywhere in spite of O_APPEND. */
    const bool only_grows = !(flags & O_TRUNC) && (!access || (access == O_WRONLY && (flags & O_APPEND)));
    const enum touch touch = only_grows ? TOUCH_APPEND : TOUCH_WRITE;
    if (!read_route(handler, call->first, 0, &route))
        return false;
    if (!is_new)
        return record_route(handler, &route, touch);
    struct target target;
    return find(handler, &route, &target) &&
           record(handler, &target, target.is_absent ? TOUCH_MAKE : TOUCH_NAME);
}

static bool on_open(const struct call_handler *handler, const struct call *call)
{
    const uint64_t flags = call->flags ? argument(handler, call->flags) : O_WRONLY | O_CREAT | O_TRUNC;
    return open_with(handler, call, flags, false);
}

static bool on_open_how(const struct call_handler *handler, const struct call *call)
{
    struct open_how how;
    if (!caller_read(thread_of(handler), argument(handler, call->flags), &how, sizeof how))
        return fail_to_read(handler);
    return open_with(handler, call, how.flags, how.resolve & RESOLVE_IN_ROOT);
}

static bool on_write(const struct call_handler *handler, const struct call *call)
{
    struct route route = {.end = WALK_FOLLOW};
    return read_route(handler, call->first, 0, &route) && record_route(handler, &route, TOUCH_WRITE);
}

/* Runtimes set O_NONBLOCK on whatever they read. The mode of a descriptor's link tells how it was opened. */
static bool on_set_flags(const struct call_handler *handler, const struct call *call)
{
    const struct proc_path link = caller_link(thread_of(handler), (int)argument(handler, call->first.fd));
    struct stat status;
    return (lstat(link.text, &status) == 0 && !(status.st_mode & S_IWUSR)) || on_write(handler, call);
}

static bool on_metadata(const struct call_handler *handler, const struct call *call)
{
    const uint64_t flags = argument(handler, call->flags);
    const bool follows = call->kind == CALL_METADATA && !(flags & AT_SYMLINK_NOFOLLOW);
    struct route route = {.end = follows ? WALK_FOLLOW : WALK_NOFOLLOW};
    return read_route(handler, call->first, flags, &route) && record_route(handler, &route, TOUCH_METADATA);
}

static bool on_name(const struct call_handler *handler, const struct call *call)
{
    struct target target;
    return find_name(handler, call->first, &target) &&
           (call->kind != CALL_SYMLINK || !target.path || may_arrive(handler, NULL, target.path)) &&
           record(handler, &target, TOUCH_NAME);
}

/* `mkdir -p` tries every folder on its way, protected ones too. */
static bool on_mkdir(const struct call_handler *handler, const struct call *call)
{
    struct target target;
    struct stat status;
    if (!find_name(handler, call->first, &target))
        return false;
    if (!is_journaled(handler, &target))
        return true;
    if (lstat(target.path, &status) == 0)
        return answer(EEXIST);
    return may_change(handler, target.path, true) &&
           recorder_touch(handler->execution->recorder, target.path, TOUCH_NAME, handler->error);
}

static bool on_link(const struct call_handler *handler, const struct call *call)
{
    const uint64_t flags = argument(handler, call->flags);
    struct route route = {.end = flags & AT_SYMLINK_FOLLOW ? WALK_FOLLOW : WALK_NOFOLLOW};
    struct target from, to;
    if (!read_route(handler, call->first, flags, &route) || !find(handler, &route, &from) ||
        !find_name(handler, call->second, &to))
        return false;
    if (!is_journaled(handler, &to))
        return true;
    /* On this answer, the kernel's own for another mount, programs copy instead. */
    const struct guard guard = guard_of(handler);
    if (from.path && (!is_journaled(handler, &from) || protected_change(&guard, from.path, false)))
        return answer(EXDEV);
    return (!from.path || may_arrive(handler, from.path, to.path)) && record(handler, &to, TOUCH_NAME) &&
           record(handler, &from, TOUCH_ALIAS);
}

static bool on_rename(const struct call_handler *handler, const struct call *call)
{
    const bool exchange = argument(handler, call->flags) & RENAME_EXCHANGE;
    struct target from, to;
    if (!find_name(handler, call->first, &from) || !find_name(handler, call->second, &to))
        return false;
    /* One of them is then on another mount, or spelled `.`, and the kernel refuses. */
    if (!is_journaled(handler, &from) || !is_journaled(handler, &to))
        return true;
    return may_change(handler, from.path, false) && may_change(handler, to.path, false) &&
           may_arrive(handler, from.path, to.path) &&
           (!exchange || may_arrive(handler, to.path, from.path)) &&
           recorder_move(handler->execution->recorder, from.path, to.path, exchange, handler->error);
}

static bool bind_to(const struct call_handler *handler, uint64_t address, uint32_t length)
{
    struct sockaddr_un name = {0};
    if (length > sizeof name)
        return true;
    if (!caller_read(thread_of(handler), address, &name, length))
        return fail_to_read(handler);
    if (name.sun_family != AF_UNIX || !name.sun_path[0])
        return true;
    const struct route route = {thread_of(handler), AT_FDCWD,
                                arena_copy(handler->scratch, name.sun_path, sizeof name.sun_path),
                                .end = WALK_NAME};
    return record_route(handler, &route, TOUCH_NAME);
}

static bool on_bind(const struct call_handler *handler, const struct call *call)
{
    return bind_to(handler, argument(handler, call->first.path),
                   (uint32_t)argument(handler, call->first.path + 1U));
}

/* i386 has bind's three arguments in memory. */
static bool on_socketcall(const struct call_handler *handler, const struct call *call)
{
    uint32_t words[3];
    if (!caller_read(thread_of(handler), argument(handler, call->first.path), words, sizeof words))
        return fail_to_read(handler);
    return bind_to(handler, words[1], words[2]);
}

/* The source need not be a path at all. */
static bool on_mount(const struct call_handler *handler, const struct call *call)
{
    struct route route = {.end = WALK_FOLLOW};
    struct target source;
    const bool is_known = read_route(handler, call->first, argument(handler, call->flags), &route) &&
                          find(handler, &route, &source);
    lookup_note_mount(handler->lookup, is_known ? source.path : NULL);
    return true;
}

static bool (*const handlers[])(const struct call_handler *, const struct call *) = {
    [CALL_OPEN] = on_open,
    [CALL_OPEN_HOW] = on_open_how,
    [CALL_WRITE] = on_write,
    [CALL_SET_FLAGS] = on_set_flags,
    [CALL_METADATA] = on_metadata,
    [CALL_LINK_METADATA] = on_metadata,
    [CALL_NAME] = on_name,
    [CALL_MKDIR] = on_mkdir,
    [CALL_SYMLINK] = on_name,
    [CALL_LINK] = on_link,
    [CALL_RENAME] = on_rename,
    [CALL_BIND] = on_bind,
    [CALL_SOCKETCALL] = on_socketcall,
    [CALL_MOUNT] = on_mount,
};

bool handle_call(const struct call_handler *handler)
{
    const struct call *call = calls_find(handler->notice->data.arch, handler->notice->data.nr);
    return call ? handlers[call->kind](handler, call) : answer(ENOSYS);
}
