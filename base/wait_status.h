/* base/wait_status.h: exit statuses: safesh's own, and a child's as a shell would give it. */
#ifndef SAFESH_BASE_WAIT_STATUS_H
#define SAFESH_BASE_WAIT_STATUS_H

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_BROKEN = 125,  /* safesh could not work: usage, configuration, sandbox. */
    STATUS_REFUSED = 126, /* Denied, or waiting for approval. */
    STATUS_SIGNALLED = 128,
    STATUS_KILLED = STATUS_SIGNALLED + SIGKILL,
};

static inline int status_of_wait(int how)
{
    return WIFSIGNALED(how) ? STATUS_SIGNALLED + WTERMSIG(how) : WEXITSTATUS(how);
}

static inline int status_await(pid_t child)
{
    int how;
    return TEMP_FAILURE_RETRY(waitpid(child, &how, 0)) == child ? status_of_wait(how) : STATUS_KILLED;
}

/* Whether the process has ended within that time. */
static inline bool pidfd_await(int pidfd, int milliseconds)
{
    return TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = pidfd, .events = POLLIN}, 1, milliseconds)) > 0;
}

#endif
