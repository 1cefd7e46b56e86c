#include "exec/traps.h"

#include "base/file.h"
#include "exec/caller.h"
#include "exec/trapped.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>

/* Linux 6.6. */
#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

struct traps traps_open(struct arena *arena, const struct execution *execution)
{
    return (struct traps){.execution = execution,
                          .lookup = {.arena = arena, .view = execution->view, .root = -1},
                          .listener = -1};
}

void traps_listen(struct traps *traps, int listener)
{
    traps->listener = listener;
    /* Caller and supervisor then take turns on one processor. An older kernel is only slower. */
    (void)ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
}

/* A change of root is trapped, so the first caller still has the sandbox's own. */
static bool know_root(struct lookup *lookup, pid_t thread, struct error *error)
{
    if (lookup->root < 0)
        lookup->root = open(caller_entry(thread, "root").text, O_PATH | O_CLOEXEC);
    return lookup->root >= 0 || fail_errno(error, "a change was refused, since its process cannot be read");
}

/* libseccomp's wrappers would ask the kernel for its features first, and hide errno. */
void traps_serve(struct traps *traps)
{
    struct seccomp_notif notice = {0};
    if (ioctl(traps->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return;
    ARENA_SCOPED(scratch);
    struct error error;
    error.text[0] = '\0';
    const struct trapped trapped = {&scratch,        traps->execution, &traps->lookup,
                                    traps->listener, &notice,          &error};
    struct seccomp_notif_resp response = {.id = notice.id};
    if (know_root(&traps->lookup, (pid_t)notice.pid, &error) && trapped_admit(&trapped))
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else
        response.error = errno ? -errno : -EIO;
    /* This fails only if the caller no longer waits. */
    if (ioctl(traps->listener, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0 && response.error && *error.text &&
        !traps->refusal)
        traps->refusal = arena_string(traps->lookup.arena, error.text);
}

void traps_close(struct traps *traps)
{
    fd_close(&traps->listener);
    fd_close(&traps->lookup.root);
}
