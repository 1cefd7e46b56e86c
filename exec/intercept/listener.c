#include "exec/intercept/listener.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "exec/intercept/caller.h"
#include "exec/intercept/handlers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <time.h>

/* Linux 6.6. */
#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

enum { SIGNAL_WAKE = SIGURG };

/* The first caller is the launcher. */
static bool know_root(struct lookup *lookup, pid_t thread, struct error *error)
{
    if (lookup->root < 0)
        lookup->root = open(caller_entry(thread, "root").text, O_PATH | O_CLOEXEC);
    return lookup->root >= 0 || fail_errno(error, "a change was refused, since its process cannot be read");
}

/* libseccomp's wrappers would ask the kernel for its features first, and hide errno. */
static void serve(struct traps *traps)
{
    struct seccomp_notif notice = {0};
    if (ioctl(traps->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return;
    turns_take(&traps->turns, &notice);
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

static void serve_all(void *context)
{
    struct traps *traps = context;
    while (!traps->stopping)
        serve(traps);
}

static void on_wake(int number)
{
    (void)number;
}

static void *run_thread(void *context)
{
    struct traps *traps = context;
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, SIGNAL_WAKE);
    pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
    traps->out_of_memory = !memory_guard(serve_all, traps);
    fd_close(&traps->listener);
    fd_close(&traps->lookup.root);
    return NULL;
}

bool traps_start(struct traps *traps, struct arena *arena, const struct execution *execution, int listener)
{
    traps->execution = execution;
    traps->lookup = (struct lookup){.arena = arena, .view = execution->view, .root = -1};
    traps->listener = listener;
    /* Caller and supervisor then take turns on one processor. An older kernel is only slower. */
    (void)ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    sigaction(SIGNAL_WAKE, &(struct sigaction){.sa_handler = on_wake}, NULL);
    errno = pthread_create(&traps->thread, NULL, run_thread, traps);
    traps->serving = errno == 0;
    if (!traps->serving)
        fd_close(&traps->listener);
    return traps->serving;
}

static struct timespec soon(void)
{
    const uint64_t ns = clock_epoch_ns() + NS_PER_MS;
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

/* Only a signal ends the wait for a call, and one may come just before that wait begins. */
void traps_stop(struct traps *traps)
{
    traps->stopping = true;
    while (traps->serving) {
        pthread_kill(traps->thread, SIGNAL_WAKE);
        const struct timespec until = soon();
        traps->serving = pthread_timedjoin_np(traps->thread, NULL, &until) == ETIMEDOUT;
    }
}
