#include "base/subprocess.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memfile.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/pidfd.h>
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

/* Reads until the child has exited and the pipe is empty: a grandchild may keep the pipe open. Returns 0 or
 * an errno value. */
static int collect(const struct subprocess *subprocess, pid_t child, int pipe, struct text *output)
{
    const uint64_t deadline =
        clock_monotonic_ms() + (subprocess->seconds ? subprocess->seconds : SUBPROCESS_SECONDS) * 1000;
    const size_t limit = subprocess->max_bytes ? subprocess->max_bytes : SUBPROCESS_MAX_BYTES;
    FD_SCOPED exited = pidfd_open(child, 0);
    if (exited < 0)
        return errno;
    struct pollfd events[] = {{pipe, POLLIN, 0}, {exited, POLLIN, 0}};
    for (size_t total = 0; total <= limit;) {
        const uint64_t now = clock_monotonic_ms();
        if (now >= deadline)
            return ETIMEDOUT;
        if (poll(events, 2, (int)MIN(deadline - now, INT_MAX)) <= 0)
            continue;
        /* The child may have written and exited between poll's looks at the two. */
        if (!events[0].revents && poll(events, 1, 0) == 0)
            return 0;
        char bytes[65536];
        const ssize_t count = TEMP_FAILURE_RETRY(read(pipe, bytes, sizeof bytes));
        if (count < 0)
            return errno;
        if (count == 0)
            events[0].fd = -1;
        text_add_bytes(output, bytes, (size_t)count);
        total += (size_t)count;
    }
    return EFBIG;
}

int subprocess_run(const struct subprocess *subprocess, struct text *output)
{
    static const char *const empty[] = {NULL};
    const char *text = subprocess->input;
    FD_SCOPED input = text ? memfile_open(text, strlen(text)) : -1;
    int ends[2];
    errno = ENOENT;
    if (!subprocess->program || (text && input < 0) || pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    FD_SCOPED pipe = ends[0];
    const pid_t child = subprocess_start(
        subprocess->program, subprocess->argv, subprocess->environment ? subprocess->environment : empty,
        (struct subprocess_streams){input, ends[1], subprocess->errors ? *subprocess->errors : -1});
    fd_close(&ends[1]);
    if (child < 0)
        return -1;
    const int cause = collect(subprocess, child, pipe, output);
    int status;
    if (!subprocess_end(child, &status))
        return -1;
    errno = cause ? cause : ECANCELED;
    return !cause && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
