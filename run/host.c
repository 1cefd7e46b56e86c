#include "run/host.h"

#include "base/file.h"
#include "base/path.h"
#include "base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { QUERY_MILLISECONDS = 10000, QUERY_BYTES = 4 << 20 };

/* Not PATH, which may lead into the workspace. */
static const char *installed(struct arena *arena, const char *name)
{
    static const char *const folders[] = {"/usr/bin", "/usr/local/bin", "/run/current-system/sw/bin"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = path_join(arena, folders[i], name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

static bool start_query(const char *const *argv, const char *const *environment, int output, pid_t *pid)
{
    ARENA_SCOPED(arena);
    const char *program = installed(&arena, argv[0]);
    posix_spawn_file_actions_t actions;
    if (!program || posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool started =
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawn(pid, program, &actions, NULL, (char *const *)argv, (char *const *)environment) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

uint64_t host_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* False if the answer is late or too long. */
static bool read_answer(int fd, struct text *output)
{
    const uint64_t deadline = host_milliseconds() + QUERY_MILLISECONDS;
    while (output->length <= QUERY_BYTES && host_milliseconds() < deadline) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 1000) <= 0)
            continue;
        char bytes[16384];
        ssize_t count = read(fd, bytes, sizeof bytes);
        if (count <= 0)
            return count == 0;
        text_add_bytes(output, bytes, (size_t)count);
    }
    return false;
}

int host_ask(const char *const *argv, const char *const *environment, struct text *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    FD_SCOPED answer = ends[0];
    pid_t pid;
    bool started = start_query(argv, environment, ends[1], &pid);
    fd_close(&ends[1]);
    if (!started)
        return -1;

    bool whole = read_answer(answer, output);
    if (!whole)
        kill(pid, SIGKILL);
    int status;
    const bool exited = TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && WIFEXITED(status);
    return whole && exited ? WEXITSTATUS(status) : -1;
}

int host_open_file(const char *path, int flags)
{
    const struct open_how how = {.flags = (unsigned)(flags | O_CLOEXEC | O_NONBLOCK | O_NOCTTY),
                                 .mode = flags & O_CREAT ? DEFFILEMODE : 0,
                                 .resolve = RESOLVE_NO_SYMLINKS};
    int fd = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
    struct stat status;
    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))) {
        fd_close(&fd);
        errno = EINVAL;
    }
    return fd;
}
