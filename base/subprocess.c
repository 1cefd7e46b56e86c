#include "base/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool connect_stream(int fd, int stream)
{
    return dup2(fd < 0 ? open("/dev/null", O_RDWR) : fd, stream) >= 0;
}

pid_t subprocess_start(const char *program, const char *const *argv, const char *const *environment,
                       struct subprocess_streams streams)
{
    const pid_t parent = getpid(), child = fork();
    if (child != 0)
        return child;
    signal(SIGPIPE, SIG_DFL);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setsid() >= 0 && chdir("/") == 0 &&
        connect_stream(streams.input, STDIN_FILENO) && connect_stream(streams.output, STDOUT_FILENO) &&
        connect_stream(streams.errors, STDERR_FILENO)) {
        closefrom(STDERR_FILENO + 1);
        execve(program, (char *const *)argv, (char *const *)environment);
    }
    _exit(SUBPROCESS_CANNOT_START);
}

bool subprocess_end(pid_t child, int *how)
{
    /* First by itself, since it may not have made its group yet. */
    kill(child, SIGKILL);
    kill(-child, SIGKILL);
    return TEMP_FAILURE_RETRY(waitpid(child, how, 0)) == child;
}
