#include "exec/host/capture.h"

#include "base/file.h"
#include "base/memfile.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { QUERY_SECONDS = 10, QUERY_BYTES = 4 << 20 };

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

static bool start(const char *const *argv, const char *const *environment, int input, int output, pid_t *pid)
{
    ARENA_SCOPED(arena);
    const char *program = installed(&arena, argv[0]);
    if (!program)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const bool started =
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawn_file_actions_addchdir_np(&actions, "/") == 0 &&
        posix_spawn(pid, program, &actions, &attributes, (char *const *)argv, (char *const *)environment) ==
            0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

/* False if the answer is late or too long. */
static bool read_answer(int fd, struct text *output)
{
    FD_SCOPED timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = QUERY_SECONDS}, NULL) != 0)
        return false;
    while (output->length <= QUERY_BYTES) {
        struct pollfd events[] = {{.fd = fd, .events = POLLIN}, {.fd = timer, .events = POLLIN}};
        if (TEMP_FAILURE_RETRY(poll(events, COUNT_OF(events), -1)) < 0 || events[1].revents)
            return false;
        char bytes[16384];
        const ssize_t count = read(fd, bytes, sizeof bytes);
        if (count <= 0)
            return count == 0;
        text_add_bytes(output, bytes, (size_t)count);
    }
    return false;
}

int query_run(const char *const *argv, const char *const *environment, const char *input, struct text *output)
{
    FD_SCOPED question = memfile_open(input, strlen(input));
    int ends[2];
    if (question < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    FD_SCOPED answer = ends[0];
    pid_t pid;
    const bool started = start(argv, environment, question, ends[1], &pid);
    fd_close(&ends[1]);
    if (!started)
        return -1;

    const bool whole = read_answer(answer, output);
    if (!whole)
        kill(-pid, SIGKILL);
    int status;
    const bool exited = TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && WIFEXITED(status);
    return whole && exited ? WEXITSTATUS(status) : -1;
}
