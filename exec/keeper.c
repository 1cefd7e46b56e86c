/* The keeper is a child that assembles the tree in namespaces of its own, starts bwrap there, and waits. */
#include "exec/keeper.h"

#include "base/file.h"
#include "base/memory.h"
#include "exec/status.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

struct keeper {
    struct bwrap *bwrap;
    const char *program;
    pid_t supervisor;
    int report; /* Gets a byte once the tree is ready. */
    int status;
};

/* Each mount has its restrictions already. bwrap keeps them, and its user namespace locks them. */
static const char last_arguments[] = "--dev-bind\0" TREE_PLACE "\0/\0--proc\0/proc";

/* bwrap loads while the tree is assembled, and then waits for the end of its arguments. Without them it
 * has no files to run. */
static bool start_bwrap(const struct keeper *keeper, pid_t *pid)
{
    struct bwrap *bwrap = keeper->bwrap;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    FD_SCOPED arguments = ends[1];
    BWRAP_ADD(bwrap, "--args", arena_printf(bwrap->arena, "%zu", bwrap->descriptors.count));
    struct error unused;
    if (!bwrap_hand(bwrap, ends[0]) || !bwrap_spawn(bwrap, keeper->program, pid, &unused))
        return false;
    /* The report comes first, so that a command is never started twice. */
    if (tree_assemble(bwrap->arena, &bwrap->tree) && fd_write_all(keeper->report, "", 1) &&
        fd_write_all(arguments, last_arguments, sizeof last_arguments))
        return true;
    kill(*pid, SIGKILL);
    status_await(*pid);
    return false;
}

static void keep(void *context)
{
    struct keeper *keeper = context;
    pid_t bwrap;
    if (setsid() < 0 || !tree_unshare(keeper->bwrap->arena) || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 ||
        getppid() != keeper->supervisor || !start_bwrap(keeper, &bwrap))
        return;
    closefrom(0);
    keeper->status = status_await(bwrap);
}

static bool start_kept(struct bwrap *bwrap, const char *program, pid_t *pid)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    struct keeper keeper = {bwrap, program, getpid(), ends[1], STATUS_KILLED};
    *pid = fork();
    if (*pid == 0)
        _exit(memory_guard(keep, &keeper) ? keeper.status : STATUS_KILLED);
    close(ends[1]);
    char byte;
    const bool started = TEMP_FAILURE_RETRY(read(ends[0], &byte, 1)) == 1;
    close(ends[0]);
    if (!started && *pid > 0)
        status_await(*pid);
    return started;
}

/* The keeper fails before Linux 5.12, and where only bwrap may have a user namespace, as under Ubuntu's
 * AppArmor. bwrap then takes the same steps itself, and names the cause if it cannot either. */
bool keeper_start(struct bwrap *bwrap, const char *program, pid_t *pid, struct error *error)
{
    return start_kept(bwrap, program, pid) ||
           (bwrap_add_tree(bwrap, error) && bwrap_spawn(bwrap, program, pid, error));
}
