#include "exec/netns/create.h"

#include "base/fdpass.h"
#include "base/file.h"
#include "base/memfile.h"
#include "base/wait_status.h"
#include "exec/netns/daemon.h"
#include "exec/sandbox/bwrap.h"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <pthread.h>
#include <sched.h>
#include <sys/ioctl.h>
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
    BWRAP_ADD(&bwrap, "--unshare-user", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/");
    strings_add(&arena, &bwrap.command,
                arena_printf(&arena, "/proc/self/fd/%zu", bwrap.descriptors.count - 1));
    strings_add(&arena, &bwrap.command, NETNS_ARGUMENT);
    return bwrap_spawn(&bwrap, program, pid, error);
}

static int receive_network(const char *bwrap, struct error *error)
{
    FD_SCOPED bwrap_stderr = memfile_open("", 0);
    FD_SCOPED channel = -1;
    pid_t pid;
    if (!start_bwrap(bwrap, bwrap_stderr, &channel, &pid, error))
        return -1;
    int network;
    fdpass_receive(channel, &(char){0}, 1, &network);
    status_await(pid);
    ARENA_SCOPED(arena);
    const char *said = bwrap_first_error(&arena, bwrap_stderr);
    if (network < 0)
        error_set(error, false, "bwrap made no network%s%s", said ? ": " : "", said ? said : "");
    return network;
}

int netns_make(const char *bwrap, struct error *error)
{
    int network = receive_network(bwrap, error);
    if (network < 0)
        return -1;
    FD_SCOPED user = netns_owner(network);
    /* The socket proves that the network can be entered, as each command will have to. */
    FD_SCOPED trial = setns(user, CLONE_NEWUSER) == 0 ? netns_socket(network, AF_INET) : -1;
    if (trial < 0) {
        error_set(error, true, "cannot enter the namespaces that bwrap made");
        fd_close(&network);
    }
    return network;
}

bool netns_send(void)
{
    FD_SCOPED network = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
    return network >= 0 && fdpass_send(STDOUT_FILENO, "", 1, network);
}

int netns_owner(int network)
{
    return ioctl(network, NS_GET_USERNS);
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
