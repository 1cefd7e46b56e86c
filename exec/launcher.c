/* exec/launcher.c: process 1 of the sandbox. It starts the command, passes signals on and reaps orphans.
 * Nothing inside can kill it, and when it ends the kernel ends all that is left. */
#include "base/file.h"
#include "exec/command.h"
#include "exec/exec.h"
#include "exec/filter.h"
#include "exec/status.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_STARTED = 125 };

static bool receive_order(struct arena *arena, struct order *order, struct error *error)
{
    /* Anywhere else, this would run a command unjudged, and kill(-1) would reach the user's processes. */
    if (getpid() != 1)
        return fail(error, "%s is only for safesh's own use", LAUNCHER_ARGUMENT);
    struct text bytes = {.arena = arena};
    if (!fd_read_all(LAUNCHER_FD_ORDER, SIZE_MAX, &bytes) || !order_decode(arena, &bytes, order))
        return fail(error, "the launcher cannot read its order");
    return true;
}

/* Gives a descriptor that tells of ended children and of the alarm, or -1. */
static int open_events(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGALRM);
    return sigprocmask(SIG_SETMASK, &signals, NULL) == 0 ? signalfd(-1, &signals, SFD_CLOEXEC) : -1;
}

static _Noreturn void run_child(struct arena *arena, const struct order *order)
{
    sigset_t none;
    sigemptyset(&none);
    if (sigprocmask(SIG_SETMASK, &none, NULL) != 0 || dup2(LAUNCHER_FD_ERR, STDERR_FILENO) < 0)
        _exit(STATUS_NOT_STARTED);
    closefrom(STDERR_FILENO + 1);
    _exit(command_become(arena, order));
}

/* Much cheaper than fork, but only for a plain start: run_child opens redirections, which may block, and
 * deals with a program that cannot be executed. */
static bool spawn_child(const struct order *order, pid_t *command)
{
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    char *const *argv = (char *const *)order->argv.items;
    const bool spawned = posix_spawn_file_actions_adddup2(&actions, LAUNCHER_FD_ERR, STDERR_FILENO) == 0 &&
                         posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) == 0 &&
                         posix_spawnp(command, argv[0], &actions, &attributes, argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return spawned;
}

static bool start_command(struct arena *arena, const struct order *order, pid_t *command, struct error *error)
{
    VEC_EACH (variable, &order->environment)
        if (putenv((char *)*variable) != 0)
            return fail_errno(error, "the launcher cannot set the environment");
    if (order->redirections.count > 0 || !spawn_child(order, command))
        *command = fork();
    if (*command == 0)
        run_child(arena, order);
    if (*command < 0 || !fd_write_all(LAUNCHER_FD_CONTROL, &(char){LAUNCHER_READY}, 1))
        return fail_errno(error, "the launcher cannot start the command");
    /* So that whoever feeds the command learns when it stops reading. */
    close(STDIN_FILENO);
    return true;
}

/* False once the supervisor is gone. */
static bool pass_signal_on(void)
{
    unsigned char number;
    if (read(LAUNCHER_FD_CONTROL, &number, 1) != 1)
        return false;
    kill(-1, number);
    kill(-1, SIGCONT);
    return true;
}

static int await_command(pid_t command, int events)
{
    struct pollfd watched[] = {{.fd = events, .events = POLLIN},
                               {.fd = LAUNCHER_FD_CONTROL, .events = POLLIN}};
    while (TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), -1)) > 0) {
        struct signalfd_siginfo event;
        if (watched[0].revents && (read(events, &event, sizeof event) < 0 ||
                                   (event.ssi_signo == SIGALRM && event.ssi_code == SI_KERNEL)))
            break;
        int how;
        for (pid_t ended; (ended = waitpid(-1, &how, WNOHANG)) > 0;)
            if (ended == command)
                return status_of_wait(how);
        if (watched[1].revents && !pass_signal_on())
            break;
    }
    return STATUS_KILLED;
}

/* Ends what the command left running before it tells the status, so that the supervisor need not wait while
 * the kernel takes the namespaces apart. */
static bool report_end(int status)
{
    kill(-1, SIGKILL);
    while (waitpid(-1, NULL, __WALL) > 0)
        kill(-1, SIGKILL);
    return fd_write_all(LAUNCHER_FD_CONTROL, (unsigned char[]){LAUNCHER_DONE, (unsigned char)status}, 2);
}

static bool launch(struct arena *arena, int *status, struct error *error)
{
    struct order order;
    if (!receive_order(arena, &order, error) || !filter_receive(LAUNCHER_FD_CONTROL, error))
        return false;
    /* So that no command can trace the launcher, or take its socket and speak for it. */
    if (prctl(PR_SET_DUMPABLE, 0) != 0)
        return fail_errno(error, "the launcher cannot guard itself");
    FD_SCOPED events = open_events();
    if (events < 0)
        return fail_errno(error, "the launcher cannot watch its children");
    pid_t command;
    if (!start_command(arena, &order, &command, error))
        return false;
    /* The supervisor keeps the time. This holds when it cannot: suspended, or saving a huge file. */
    alarm((unsigned)order.timeout + STOP_GRACE + 1);
    *status = await_command(command, events);
    return report_end(*status) || fail_errno(error, "the launcher cannot tell the command's status");
}

int launcher_main(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    ARENA_SCOPED(arena);
    struct error error;
    int status = STATUS_NOT_STARTED;
    if (!launch(&arena, &status, &error))
        dprintf(STDERR_FILENO, "safesh: %s\n", error.text);
    return status;
}
