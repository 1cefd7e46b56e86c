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
    int report; /* Gets a byte once bwrap is started. */
    int status;
};

static void keep(void *context)
{
    struct keeper *keeper = context;
    struct bwrap *bwrap = keeper->bwrap;
    if (setsid() < 0 || !tree_assemble(bwrap->arena, &bwrap->tree) || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 ||
        getppid() != keeper->supervisor)
        return;
    /* Each mount has its restrictions already. bwrap keeps them, and its user namespace locks them. */
    BWRAP_ADD(bwrap, "--dev-bind", TREE_PLACE, "/", "--proc", "/proc");
    pid_t pid;
    struct error unused;
    if (!bwrap_spawn(bwrap, keeper->program, &pid, &unused) || !fd_write_all(keeper->report, "", 1))
        return;
    closefrom(0);
    keeper->status = status_await(pid);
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
