#include "exec/netns/create.h"

#include "base/descendants.h"
#include "base/fdpass.h"
#include "base/file.h"
#include "base/memfile.h"
#include "base/wait_status.h"
#include "exec/netns/daemon.h"
#include "exec/sandbox/start.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

/* bwrap makes the namespaces because some systems let no other program do so. */
static bool start_bwrap(const char *program, int bwrap_stderr, int *channel, pid_t *pid, struct error *error)
{
    ARENA_SCOPED(arena);
    struct bwrap bwrap = {.arena = &arena};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot prepare bwrap");
    *channel = ends[0];
    if (!bwrap_hand(&bwrap, ends[1]) || !bwrap_hand(&bwrap, dup(ends[1])) ||
        !bwrap_hand(&bwrap, dup(bwrap_stderr)) ||
        !bwrap_hand(&bwrap, open("/proc/self/exe", O_PATH | O_CLOEXEC)))
        return fail_errno(error, "cannot prepare bwrap");
    BWRAP_ADD(&bwrap, "--unshare-user", "--unshare-net", "--unshare-ipc", "--unshare-pid", "--as-pid-1",
              "--die-with-parent", "--dev-bind", "/", "/");
    /* Commands get a copy of this /proc. */
    bwrap_add(&bwrap, bwrap_proc_arguments(&arena).items);
    strings_add(&arena, &bwrap.command,
                arena_printf(&arena, "/proc/self/fd/%zu", bwrap.descriptors.count - 1));
    strings_add(&arena, &bwrap.command, NETNS_ARGUMENT);
    return bwrap_spawn(&bwrap, program, pid, error);
}

static bool receive_folder(const char *bwrap, struct netns *netns, struct error *error)
{
    FD_SCOPED bwrap_stderr = memfile_open("", 0);
    pid_t pid;
    if (!start_bwrap(bwrap, bwrap_stderr, &netns->init, &pid, error))
        return false;
    fdpass_receive(netns->init, &(char){0}, 1, &netns->folder);
    if (netns->folder >= 0)
        return true;
    status_await(pid);
    ARENA_SCOPED(arena);
    const char *said = bwrap_first_error(&arena, bwrap_stderr);
    return fail(error, "bwrap made no network%s%s", said ? ": " : "", said ? said : "");
}

/* Pid files from an earlier daemon's time may still lie about, and must not name a new process. So pids do
 * not start from 2 each time. The setting is that of the writer's own namespace. */
static void skip_low_pids(int folder)
{
    enum { LOWEST = 1000, SPAN = 20000 };
    const pid_t child = fork();
    if (child != 0) {
        status_await(child);
        return;
    }
    if (namespace_enter(folder, "pid") && fork() == 0)
        dprintf(open("/proc/sys/kernel/ns_last_pid", O_WRONLY), "%u", LOWEST + arc4random_uniform(SPAN));
    wait(NULL);
    _exit(0);
}

struct netns netns_make(const char *bwrap, struct error *error)
{
    struct netns netns = {-1, -1, -1};
    if (receive_folder(bwrap, &netns, error)) {
        netns.network = openat(netns.folder, "net", O_RDONLY | O_CLOEXEC);
        /* The socket proves that the network can be entered, as each command will have to. */
        FD_SCOPED trial = netns.network >= 0 && namespace_enter(netns.folder, "user")
                              ? netns_socket(netns.network, AF_INET)
                              : -1;
        if (trial >= 0) {
            skip_low_pids(netns.folder);
            return netns;
        }
        error_set(error, true, "cannot enter the namespaces that bwrap made");
    }
    fd_close(&netns.folder);
    fd_close(&netns.network);
    fd_close(&netns.init);
    return netns;
}

/* False once the daemon is gone. */
static bool serve_daemon(int events)
{
    struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = events, .events = POLLIN}};
    FD_SCOPED waiter = -1;
    if (TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), -1)) < 0 ||
        (watched[0].revents && fdpass_receive(STDIN_FILENO, &(char){0}, 1, &waiter) <= 0) ||
        (watched[1].revents &&
         read(events, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo)) < 0))
        return false;
    descendants_end();
    (void)send(waiter, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    return true;
}

/* Each bwrap's parent is outside the namespace, so a child of process 1 is an orphan whose launcher is dead,
 * or a launcher whose bwrap is. No limit holds either. Nothing tells of an adoption, so the daemon says when
 * to look. */
bool netns_init(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    FD_SCOPED events = sigprocmask(SIG_BLOCK, &signals, NULL) == 0 ? signalfd(-1, &signals, SFD_CLOEXEC) : -1;
    FD_SCOPED folder = open("/proc/self/ns", O_PATH | O_CLOEXEC);
    if (getpid() != 1 || events < 0 || folder < 0 || !fdpass_send(STDIN_FILENO, "", 1, folder))
        return false;
    prctl(PR_SET_NAME, "safesh-init");
    while (serve_daemon(events))
        continue;
    return true;
}

void netns_end_orphans(const struct netns *netns, int waiter)
{
    if (!fdpass_send(netns->init, "", 1, waiter))
        (void)send(waiter, "", 1, MSG_NOSIGNAL);
}

struct socket_task {
    int network, family;
    int socket, cause;
};

static void *make_socket(void *context)
{
    struct socket_task *task = context;
    if (task->network < 0 || setns(task->network, CLONE_NEWNET) == 0)
        task->socket = socket(task->family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    task->cause = errno;
    return NULL;
}

/* A thread can enter the network by itself, but has no right to come back. Its socket stays in there. */
int netns_socket(int network, int family)
{
    struct socket_task task = {network, family, .socket = -1};
    pthread_t thread;
    const int cause = pthread_create(&thread, NULL, make_socket, &task);
    if (!cause)
        pthread_join(thread, NULL);
    errno = cause ? cause : task.cause;
    return task.socket;
}
