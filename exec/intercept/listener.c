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
static void serve(struct listener_thread *listener_thread)
{
    struct seccomp_notif notice = {0};
    if (ioctl(listener_thread->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return;
    rename_order_take(&listener_thread->rename_order, &notice);
    ARENA_SCOPED(scratch);
    struct error error;
    error.text[0] = '\0';
    const struct call_handler handler = {
        &scratch, listener_thread->execution, &listener_thread->lookup, listener_thread->listener, &notice,
        &error};
    struct seccomp_notif_resp response = {.id = notice.id};
    if (know_root(&listener_thread->lookup, (pid_t)notice.pid, &error) && handle_call(&handler))
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else
        response.error = errno ? -errno : -EIO;
    /* This fails only if the caller no longer waits. */
    if (ioctl(listener_thread->listener, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0 && response.error &&
        *error.text && !listener_thread->refusal)
        listener_thread->refusal = arena_string(listener_thread->lookup.arena, error.text);
}

static void serve_all(void *context)
{
    struct listener_thread *listener_thread = context;
    while (!listener_thread->stopping)
        serve(listener_thread);
}

static void on_wake(int number)
{
    (void)number;
}

static void *run_thread(void *context)
{
    struct listener_thread *listener_thread = context;
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, SIGNAL_WAKE);
    pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
    listener_thread->out_of_memory = !memory_guard(serve_all, listener_thread);
    fd_close(&listener_thread->listener);
    fd_close(&listener_thread->lookup.root);
    return NULL;
}

bool listener_start(struct listener_thread *listener_thread, struct arena *arena,
                    const struct execution *execution, int listener)
{
    listener_thread->execution = execution;
    listener_thread->lookup = (struct lookup){.arena = arena, .view = execution->view, .root = -1};
    listener_thread->listener = listener;
    /* Caller and supervisor then take turns on one processor. An older kernel is only slower. */
    (void)ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    sigaction(SIGNAL_WAKE, &(struct sigaction){.sa_handler = on_wake}, NULL);
    errno = pthread_create(&listener_thread->thread, NULL, run_thread, listener_thread);
    listener_thread->serving = errno == 0;
    if (!listener_thread->serving)
        fd_close(&listener_thread->listener);
    return listener_thread->serving;
}

static struct timespec soon(void)
{
    const uint64_t ns = clock_epoch_ns() + NS_PER_MS;
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

/* Only a signal ends the wait for a call, and one may come just before that wait begins. */
void listener_stop(struct listener_thread *listener_thread)
{
    listener_thread->stopping = true;
    while (listener_thread->serving) {
        pthread_kill(listener_thread->thread, SIGNAL_WAKE);
        const struct timespec until = soon();
        listener_thread->serving = pthread_timedjoin_np(listener_thread->thread, NULL, &until) == ETIMEDOUT;
    }
}
