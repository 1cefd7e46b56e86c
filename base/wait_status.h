/* base/wait_status.h: how a process ended, as a shell would put it. */
#ifndef SAFESH_BASE_WAIT_STATUS_H
#define SAFESH_BASE_WAIT_STATUS_H

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_SIGNALLED = 128, STATUS_KILLED = STATUS_SIGNALLED + SIGKILL };

static inline int status_of_wait(int how)
{
    return WIFSIGNALED(how) ? STATUS_SIGNALLED + WTERMSIG(how) : WEXITSTATUS(how);
}

static inline int status_await(pid_t child)
{
    int how;
    return TEMP_FAILURE_RETRY(waitpid(child, &how, 0)) == child ? status_of_wait(how) : STATUS_KILLED;
}

#endif
