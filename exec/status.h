/* exec/status.h: how a process ended, as a shell would put it. */
#ifndef SAFESH_EXEC_STATUS_H
#define SAFESH_EXEC_STATUS_H

#include <sys/wait.h>

enum { STATUS_SIGNALLED = 128 };

static inline int status_of_wait(int how)
{
    return WIFSIGNALED(how) ? STATUS_SIGNALLED + WTERMSIG(how) : WEXITSTATUS(how);
}

#endif
