#include "bench/sample.h"

#include "base/file.h"
#include "exec/sandbox/rootfs.h"

#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <spawn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const char *sample_program;

double sample_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Only the spawn and the wait are timed: a cost that both sides share would pull their ratio towards 1. */
static bool spawn_and_wait(const char *program, const char *const *argv,
                           const posix_spawn_file_actions_t *actions, int pipe[2], struct sample *sample,
                           struct error *error)
{
    pid_t pid = 0;
    int status = 0;
    struct rusage usage;
    const double start = sample_milliseconds();
    const int cause = posix_spawnp(&pid, program, actions, NULL, (char *const *)argv, environ);
    if (cause != 0)
        return fail(error, "cannot start %s: %s", program, strerror(cause));
    fd_close(&pipe[1]);
    static char discarded[1 << 16];
    while (pipe[0] >= 0 && read(pipe[0], discarded, sizeof discarded) > 0)
        continue;
    if (wait4(pid, &status, 0, &usage) != pid)
        return fail_errno(error, "cannot wait for %s", program);
    sample->milliseconds = sample_milliseconds() - start;
    sample->megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
    if (WIFSIGNALED(status))
        return fail(error, "%s died of signal %d", argv[0], WTERMSIG(status));
    return status == 0 || fail(error, "%s exited with %d", argv[0], WEXITSTATUS(status));
}

/* `pipe` is -1 twice if the output is discarded. */
static bool take(const char *const *argv, int pipe[2], struct sample *sample, struct error *error)
{
    FD_SCOPED nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0)
        return fail_errno(error, "cannot open /dev/null");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, nothing, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipe[1] < 0 ? nothing : pipe[1], STDOUT_FILENO);
    const char *program = equals(argv[0], "safesh") ? sample_program : argv[0];
    const bool taken = spawn_and_wait(program, argv, &actions, pipe, sample, error);
    posix_spawn_file_actions_destroy(&actions);
    return taken;
}

bool sample_take(const char *const *argv, struct sample *sample, struct error *error)
{
    return take(argv, (int[]){-1, -1}, sample, error);
}

bool sample_take_piped(const char *const *argv, struct sample *sample, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot make a pipe");
    const bool taken = take(argv, ends, sample, error);
    fd_close(&ends[0]);
    fd_close(&ends[1]);
    return taken;
}

static bool leave_network(struct error *error)
{
    ARENA_SCOPED(arena);
    if ((geteuid() != 0 && !rootfs_unshare(&arena)) || unshare(CLONE_NEWNET) != 0)
        return fail_errno(error, "cannot make a network");
    FD_SCOPED fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    return ioctl(fd, SIOCSIFFLAGS, &loopback) == 0 || fail_errno(error, "cannot bring its loopback up");
}

bool sample_take_offline(const char *const *argv, struct sample *sample, struct error *error)
{
    struct outcome {
        bool taken;
        struct sample sample;
        struct error error;
    } *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return fail_errno(error, "cannot map memory");
    shared->error = (struct error){"the process that takes the sample did not finish"};
    const pid_t pid = fork();
    if (pid == 0) {
        shared->taken = leave_network(&shared->error) && sample_take(argv, &shared->sample, &shared->error);
        _exit(0);
    }
    const bool taken = pid > 0 && waitpid(pid, NULL, 0) == pid && shared->taken;
    *sample = shared->sample;
    *error = shared->error;
    munmap(shared, sizeof *shared);
    return taken;
}

bool sample_prepare(const char *line, struct error *error)
{
    struct sample unused;
    return !line ||
           sample_take((const char *const[]){"sh", "-ec", line, sample_program, NULL}, &unused, error);
}
