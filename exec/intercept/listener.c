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

/* Held from a call's examination to its answer. A hook's sandbox has a listener of its own, which shares the
 * recorder with git's. */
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

static bool try_recorder(void)
{
    return holds_recorder = pthread_mutex_trylock(&recorder_lock) == 0;
}

static void seal(struct listener *listener, struct recorder *recorder)
{
    const bool is_certain = rename_order_is_idle(&listener->rename_order);
    if (rename_order_drain(&listener->rename_order))
        recorder_seal(recorder);
    listener->seal_ms = clock_monotonic_ms() + RECORDER_SEAL_MS;
    /* A busy thread only very likely has its call behind it, so it gets a whole round. */
    if (!is_certain)
        listener->look_ms = listener->seal_ms;
}

static bool wants_look(const struct listener *listener, const struct recorder *recorder)
{
    return listener->execution->plan->is_job && recorder_has_fresh_paths(recorder);
}

/* With the lock, and with every call that was examined answered. */
static void seal_if_due(struct listener *listener)
{
    struct recorder *recorder = listener->execution->recorder;
    const uint64_t now = clock_monotonic_ms();
    if (!recorder_has_open_paths(recorder)) {
        listener->seal_ms = now + RECORDER_SEAL_MS;
    } else if (now >= listener->seal_ms) {
        seal(listener, recorder);
    } else if (wants_look(listener, recorder) && now >= listener->look_ms) {
        if (rename_order_is_idle(&listener->rename_order))
            recorder_look(recorder);
        listener->look_ms = clock_monotonic_ms() + RECORDER_LOOK_MS;
    }
    const uint64_t due_ms =
        wants_look(listener, recorder) ? MIN(listener->look_ms, listener->seal_ms) : listener->seal_ms;
    if (due_ms < atomic_exchange(&listener->due_ms, due_ms))
        sem_post(&listener->timer_wake);
}

/* libseccomp's wrappers would ask the kernel for its features first, and hide errno. */
static void answer(struct listener *listener, const struct seccomp_notif *notice)
{
    rename_order_wait(&listener->rename_order, notice);
    ARENA_SCOPED(scratch);
    struct error error;
    error.text[0] = '\0';
    const struct trap trap = {
        &scratch, listener->execution, &listener->lookup, &listener->git_protection, listener->fd, notice,
        &error};
    struct seccomp_notif_resp response = {.id = notice->id};
    const bool goes_on = trap_handle(&trap);
    if (goes_on)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else
        response.error = errno ? -errno : -EIO;
    /* This fails only if the caller no longer waits. */
    if (ioctl(listener->fd, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0 && response.error && *error.text &&
        !listener->refusal)
        listener->refusal = arena_string(listener->lookup.arena, error.text);
}

static bool has_no_callers(const struct listener *listener)
{
    struct pollfd watched = {.fd = listener->fd};
    return poll(&watched, 1, 0) > 0 && (watched.revents & POLLHUP);
}

static void serve(void *context)
{
    struct listener *listener = context;
    while (!listener->stopping) {
        struct seccomp_notif notice = {0};
        if (ioctl(listener->fd, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) {
            if (has_no_callers(listener))
                return;
            continue;
        }
        take_recorder();
        if (listener->out_of_memory)
            return;
        answer(listener, &notice);
        if (listener->execution->recorder)
            seal_if_due(listener);
        release_recorder();
    }
}

static struct timespec time_after(uint64_t wait_ms)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const uint64_t ns = clock_ns_of(now) + wait_ms * NS_PER_MS;
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

/* Seals while no call comes. A poll with a timeout before each call would add a tenth to its cost. */
static void keep_time(void *context)
{
    struct listener *listener = context;
    for (bool was_busy = false; !listener->stopping;) {
        const uint64_t now = clock_monotonic_ms(),
                       due_ms = MAX(listener->due_ms, now + (was_busy ? RECORDER_LOOK_MS : 0));
        const struct timespec until = time_after(due_ms - now);
        if (sem_clockwait(&listener->timer_wake, CLOCK_MONOTONIC, &until) == 0)
            continue;
        was_busy = !try_recorder();
        if (!was_busy && !listener->out_of_memory)
            seal_if_due(listener);
        release_recorder();
    }
}

/* A recorder that ran out of memory is in no state to be used by the other thread. */
static void run_guarded(void (*work)(void *), struct listener *listener)
{
    if (!memory_guard(work, listener))
        listener->stopping = listener->out_of_memory = true;
    release_recorder();
}

static void *run_timer(void *listener)
{
    run_guarded(keep_time, listener);
    return NULL;
}

static void on_wake(int number)
{
    (void)number;
}

static void *run_server(void *context)
{
    struct listener *listener = context;
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, SIGNAL_WAKE);
    pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
    run_guarded(serve, listener);
    caller_links_close(&listener->lookup.links);
    fd_close(&listener->fd);
    return NULL;
}

bool listener_start(struct listener *listener, struct arena *arena, const struct execution *execution, int fd,
                    int root)
{
    listener->execution = execution;
    listener->lookup = (struct lookup){.arena = arena, .view = execution->view, .root = root};
    listener->git_protection =
        (struct git_protection){arena, execution->view, .deletes_trees = execution->plan->deletes_trees,
                                .is_script = !execution->plan->git.program};
    listener->fd = fd;
    /* Caller and supervisor then take turns on one processor. An older kernel is only slower. */
    (void)ioctl(fd, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    sigaction(SIGNAL_WAKE, &(struct sigaction){.sa_handler = on_wake}, NULL);
    listener->due_ms = listener->seal_ms = clock_monotonic_ms() + RECORDER_SEAL_MS;
    sem_init(&listener->timer_wake, 0, 0);
    errno = pthread_create(&listener->server, NULL, run_server, listener);
    listener->serving = errno == 0;
    if (!listener->serving)
        fd_close(&listener->fd);
    if (!listener->serving || !execution->recorder)
        return listener->serving;
    errno = pthread_create(&listener->timer, NULL, run_timer, listener);
    return listener->timing = errno == 0;
}

/* Only a signal ends the wait for a call, and one may come just before that wait begins. */
void listener_stop(struct listener *listener)
{
    listener->stopping = true;
    if (listener->timing)
        sem_post(&listener->timer_wake);
    while (listener->serving) {
        pthread_kill(listener->server, SIGNAL_WAKE);
        const struct timespec until = time_after(1);
        listener->serving =
            pthread_clockjoin_np(listener->server, NULL, CLOCK_MONOTONIC, &until) == ETIMEDOUT;
    }
    if (listener->timing)
        pthread_join(listener->timer, NULL);
    listener->timing = false;
}
