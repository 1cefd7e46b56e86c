#include "exec/intercept/listener.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "exec/intercept/trap.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>

/* Linux 6.6. */
#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

enum { SIGNAL_WAKE = SIGURG };

/* A hook's sandbox has a listener of its own, which shares the recorder with git's. */
static pthread_mutex_t recorder_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_recorder;

static void take_recorder(void)
{
    pthread_mutex_lock(&recorder_lock);
    holds_recorder = true;
}

static void release_recorder(void)
{
    if (holds_recorder)
        pthread_mutex_unlock(&recorder_lock);
    holds_recorder = false;
}

/* 0 if no call comes before the time is up. POLLHUP says that no process is left to make one. */
static int await_call(const struct listener *listener, uint64_t wait_ms)
{
    struct pollfd watched = {.fd = listener->fd, .events = POLLIN};
    return poll(&watched, 1, (int)wait_ms) > 0 ? watched.revents : 0;
}

/* libseccomp's wrappers would ask the kernel for its features first, and hide errno. */
static void serve(struct listener *listener)
{
    struct seccomp_notif notice = {0};
    if (ioctl(listener->fd, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) {
        if (await_call(listener, 0) & POLLHUP)
            listener->stopping = true;
        return;
    }
    rename_order_wait(&listener->rename_order, &notice);
    ARENA_SCOPED(scratch);
    struct error error;
    error.text[0] = '\0';
    const struct trap trap = {
        &scratch, listener->execution, &listener->lookup, &listener->git_protection, listener->fd, &notice,
        &error};
    struct seccomp_notif_resp response = {.id = notice.id};
    take_recorder();
    const bool goes_on = trap_handle(&trap);
    release_recorder();
    if (goes_on)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else
        response.error = errno ? -errno : -EIO;
    /* This fails only if the caller no longer waits. */
    if (ioctl(listener->fd, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0 && response.error && *error.text &&
        !listener->refusal)
        listener->refusal = arena_string(listener->lookup.arena, error.text);
}

/* The wait has a time limit only while the recorder has paths to seal. */
static void serve_all(void *context)
{
    struct listener *listener = context;
    struct recorder *recorder = listener->execution->recorder;
    uint64_t seal_ms = 0, look_ms = 0;
    while (!listener->stopping) {
        take_recorder();
        const bool has_open_paths = recorder && recorder_has_open_paths(recorder);
        const bool looks =
            has_open_paths && listener->execution->plan->is_job && recorder_has_fresh_paths(recorder);
        release_recorder();
        if (!has_open_paths) {
            serve(listener);
            seal_ms = clock_monotonic_ms() + RECORDER_SEAL_MS;
            continue;
        }
        const uint64_t now = clock_monotonic_ms();
        if (now >= seal_ms) {
            take_recorder();
            const bool is_certain = rename_order_is_idle(&listener->rename_order);
            if (rename_order_drain(&listener->rename_order))
                recorder_seal(recorder);
            release_recorder();
            seal_ms = clock_monotonic_ms() + RECORDER_SEAL_MS;
            /* A busy thread only very likely has its call behind it, so it gets a whole round. */
            look_ms = is_certain ? look_ms : seal_ms;
        } else if (looks && now >= look_ms) {
            take_recorder();
            if (rename_order_is_idle(&listener->rename_order))
                recorder_look(recorder);
            release_recorder();
            look_ms = clock_monotonic_ms() + RECORDER_LOOK_MS;
        } else if (await_call(listener, (looks ? MIN(look_ms, seal_ms) : seal_ms) - now)) {
            serve(listener);
        }
    }
}

static void on_wake(int number)
{
    (void)number;
}

static void *run_thread(void *context)
{
    struct listener *listener = context;
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, SIGNAL_WAKE);
    pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
    listener->out_of_memory = !memory_guard(serve_all, listener);
    release_recorder();
    fd_close(&listener->fd);
    return NULL;
}

bool listener_start(struct listener *listener, struct arena *arena, const struct execution *execution, int fd,
                    int root)
{
    listener->execution = execution;
    listener->lookup = (struct lookup){.arena = arena, .view = execution->view, .root = root};
    listener->git_protection =
        (struct git_protection){arena, execution->view, .deletes_trees = execution->plan->deletes_trees};
    listener->fd = fd;
    /* Caller and supervisor then take turns on one processor. An older kernel is only slower. */
    (void)ioctl(fd, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    sigaction(SIGNAL_WAKE, &(struct sigaction){.sa_handler = on_wake}, NULL);
    errno = pthread_create(&listener->thread, NULL, run_thread, listener);
    listener->serving = errno == 0;
    if (!listener->serving)
        fd_close(&listener->fd);
    return listener->serving;
}

static struct timespec soon(void)
{
    const uint64_t ns = clock_epoch_ns() + NS_PER_MS;
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

/* Only a signal ends the wait for a call, and one may come just before that wait begins. */
void listener_stop(struct listener *listener)
{
    listener->stopping = true;
    while (listener->serving) {
        pthread_kill(listener->thread, SIGNAL_WAKE);
        const struct timespec until = soon();
        listener->serving = pthread_timedjoin_np(listener->thread, NULL, &until) == ETIMEDOUT;
    }
}
