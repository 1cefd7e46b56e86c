/* The part of fixture.h that starts processes. */
#include "tests/support/fixture.h"

#include "base/file.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A file in memory holds any amount of input without waiting for a reader. */
static int open_input(const char *input)
{
    if (!input)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int fd = memfd_create("input", MFD_CLOEXEC);
    cr_assert(fd >= 0 && fd_write_all(fd, input, strlen(input)) && lseek(fd, 0, SEEK_SET) == 0);
    return fd;
}

/* The child inherits none of the runner's descriptors, and no ignored or blocked signal. */
static pid_t spawn(const char *const *argv, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; fd++)
        posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);

    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    pid_t pid = 0;
    const int cause = posix_spawnp(&pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(cause, 0, "cannot start %s: %s", argv[0], strerror(cause));
    return pid;
}

struct child child_start(const char *const *argv, const char *input)
{
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    cr_assert(pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0);
    int streams[] = {open_input(input), out[1], err[1]};
    const pid_t pid = spawn(argv, streams);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        fd_close(&streams[i]);
    return (struct child){.pid = pid, .out_fd = out[0], .err_fd = err[0]};
}

static void read_some(int *fd, struct text *text)
{
    char chunk[65536];
    const ssize_t got = TEMP_FAILURE_RETRY(read(*fd, chunk, sizeof chunk));
    if (got > 0)
        text_add_bytes(text, chunk, (size_t)got);
    else
        fd_close(fd);
}

/* Inside the sandbox safesh has no sanitizer options, so there it reports on standard error. */
static void expect_no_sanitizer_report(const char *err)
{
    if (strstr(err, "ERROR: AddressSanitizer") || strstr(err, ": runtime error: "))
        cr_expect_fail("%s", err);
    const char *reports = fixture.root ? scratch_take_reports(&fixture.arena, fixture.root) : "";
    cr_expect_str_empty(reports, "%s", reports);
}

struct result child_finish(struct child child)
{
    struct text texts[] = {{.arena = &fixture.arena}, {.arena = &fixture.arena}};
    struct pollfd pipes[] = {{.fd = child.out_fd, .events = POLLIN}, {.fd = child.err_fd, .events = POLLIN}};
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (TEMP_FAILURE_RETRY(poll(pipes, COUNT_OF(pipes), -1)) < 0)
            cr_assert_fail("poll: %s", strerror(errno));
        for (size_t i = 0; i < COUNT_OF(pipes); i++)
            if (pipes[i].revents)
                read_some(&pipes[i].fd, &texts[i]);
    }
    int status = 0;
    const pid_t ended = (pid_t)TEMP_FAILURE_RETRY(waitpid(child.pid, &status, 0));
    cr_assert_eq(ended, child.pid, "waitpid: %s", strerror(errno));
    expect_no_sanitizer_report(text_string(&texts[1]));
    return (struct result){
        .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
        .out = text_string(&texts[0]),
        .err = text_string(&texts[1]),
        .out_length = texts[0].length,
    };
}

const char *must_run(const char *command)
{
    const struct result result = SAFESH("-c", command);
    cr_assert_eq(result.status, 0, "`%s` exited with %d:\n%s%s", command, result.status, result.out,
                 result.err);
    return result.out;
}
