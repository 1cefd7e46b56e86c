/* The keeper is a child that enters the workspace's network, assembles the tree in a mount namespace of its
 * own, starts bwrap there, and waits. */
#include "exec/sandbox/start.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/wait_status.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

struct keeper {
    struct bwrap *bwrap;
    const char *program;
    const struct shared_namespaces *shared;
    bool assembles; /* Otherwise bwrap has the arguments with which to make the tree. */
    pid_t supervisor;
    int report; /* Gets an empty string once bwrap has all it needs, or the cause of a failure. */
    int status;
};

/* Each mount has its restrictions already. bwrap keeps them, and its user namespace locks them. */
static bool send_last_arguments(struct arena *arena, int fd)
{
    static const char root[] = "--dev-bind\0" ROOTFS_PLACE "\0/";
    struct text text = {.arena = arena};
    text_add_bytes(&text, root, sizeof root);
    const struct strings proc = bwrap_proc_arguments(arena);
    VEC_EACH (argument, &proc)
        text_add_bytes(&text, *argument, strlen(*argument) + 1);
    return fd_write_all(fd, text.bytes, text.length);
}

/* bwrap loads while the tree is assembled, and then waits for the end of its arguments. Without them it
 * has no files to run. */
static bool start_assembled(const struct keeper *keeper, pid_t *pid, struct error *error)
{
    struct bwrap *bwrap = keeper->bwrap;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    FD_SCOPED arguments = ends[1];
    BWRAP_ADD(bwrap, "--args", arena_printf(bwrap->arena, "%zu", bwrap->descriptors.count));
    if (!bwrap_hand(bwrap, ends[0]) || !bwrap_spawn(bwrap, keeper->program, pid, error))
        return false;
    /* The report comes last, or the supervisor that it wakes may take the processor while bwrap still waits.
     * No command starts unreported, since the launcher waits for the supervisor's filter. */
    if (rootfs_assemble(bwrap->arena, &bwrap->rootfs) && send_last_arguments(bwrap->arena, arguments)) {
        fd_close(&arguments);
        if (fd_write_all(keeper->report, "", 1))
            return true;
    }
    kill(*pid, SIGKILL);
    status_await(*pid);
    return false;
}

static bool start_plain(const struct keeper *keeper, pid_t *pid, struct error *error)
{
    return bwrap_spawn(keeper->bwrap, keeper->program, pid, error) && fd_write_all(keeper->report, "", 1);
}

/* The holder's user namespace serves for the mounts too. bwrap's lies below it, so that a command has no
 * rights over the network. */
static bool enter_namespaces(const struct keeper *keeper, struct error *error)
{
    struct bwrap *bwrap = keeper->bwrap;
    if (keeper->shared->network < 0)
        return rootfs_unshare(bwrap->arena);
    if (setns(keeper->shared->user, CLONE_NEWUSER) != 0 || setns(keeper->shared->network, CLONE_NEWNET) != 0)
        return fail_errno(error, "cannot enter the workspace's network");
    BWRAP_ADD(bwrap, "--share-net");
    return !keeper->assembles || unshare(CLONE_NEWNS) == 0;
}

static void keep(void *context)
{
    struct keeper *keeper = context;
    struct error error = {"cannot start bwrap"};
    pid_t bwrap;
    if (setsid() < 0 || !enter_namespaces(keeper, &error) || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 ||
        getppid() != keeper->supervisor ||
        !(keeper->assembles ? start_assembled : start_plain)(keeper, &bwrap, &error)) {
        dprintf(keeper->report, "%s", error.text);
        return;
    }
    closefrom(0);
    keeper->status = status_await(bwrap);
}

static bool start_kept(struct keeper keeper, pid_t *pid, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot prepare the sandbox");
    keeper.report = ends[1];
    *pid = fork();
    if (*pid == 0)
        _exit(memory_guard(keep, &keeper) ? keeper.status : STATUS_KILLED);
    close(ends[1]);
    struct error said = {""};
    const bool reported = TEMP_FAILURE_RETRY(read(ends[0], said.text, sizeof said.text - 1)) > 0;
    close(ends[0]);
    if (reported && !*said.text)
        return true;
    if (*pid > 0)
        status_await(*pid);
    return fail(error, "%s", reported ? said.text : "cannot start a process for the sandbox");
}

/* The tree cannot be assembled before Linux 5.12, nor where only bwrap may mount, as under Ubuntu's AppArmor.
 * bwrap then takes the same steps itself, and names the cause if it cannot either. */
bool sandbox_start(struct bwrap *bwrap, const char *program, const struct shared_namespaces *shared,
                   pid_t *pid, struct error *error)
{
    struct keeper keeper = {
        bwrap, program, shared, .assembles = true, .supervisor = getpid(), .status = STATUS_KILLED};
    if (start_kept(keeper, pid, error))
        return true;
    keeper.assembles = false;
    return bwrap_add_tree(bwrap, error) &&
           (shared->network >= 0 ? start_kept(keeper, pid, error) : bwrap_spawn(bwrap, program, pid, error));
}
