/* exec/sandbox/launcher.c: the command's parent inside the sandbox. It starts the command, passes signals on,
 * and ends whatever is left. As a subreaper it adopts the command's orphans, so its descendants are exactly
 * the command's processes. If it is killed they go to process 1, which kills them (exec/netns/create.c). */
#include "base/clock.h"
#include "base/descendants.h"
#include "base/fdpass.h"
#include "base/file.h"
#include "base/memfile.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/wait_status.h"
#include "exec/limits/segments.h"
#include "exec/sandbox/protocol.h"
#include "exec/sandbox/seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/ioprio.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_FAILED = 1, STATUS_NOT_STARTED = 125, STATUS_CANNOT_RUN = 126, STATUS_NO_PROGRAM = 127 };

static int complain(struct arena *arena, int status, const char *subject, const char *problem)
{
    dprintf(STDERR_FILENO, "safesh: %s: %s\n", quote_visible(arena, subject), problem);
    return status;
}

static int open_source(struct arena *arena, const struct plan_redirection *redirection)
{
    const char *text = redirection->text;
    switch (redirection->kind) {
    case REDIRECT_READ:
        return open(text, O_RDONLY | O_CLOEXEC);
    case REDIRECT_WRITE:
        return open(text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    case REDIRECT_APPEND:
        return open(text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    case REDIRECT_COPY:
        return redirection->source_fd;
    case REDIRECT_STRING:
        return memfile_open(arena_printf(arena, "%s\n", text), strlen(text) + 1);
    }
    errno = EINVAL;
    return -1;
}

static int explain_failed_exec(struct arena *arena, const char *program)
{
    const bool is_path = strchr(program, '/');
    if (errno == E2BIG)
        return complain(arena, STATUS_CANNOT_RUN, program,
                        "too many arguments for one program; name a folder, or use find with -exec");
    if (errno == EACCES && is_path && access(program, R_OK) == 0)
        return complain(arena, STATUS_CANNOT_RUN, program,
                        "not an executable file; use chmod +x, or give it to its interpreter");
    if (errno != ENOENT && errno != ENOTDIR)
        return complain(arena, STATUS_CANNOT_RUN, program, strerror(errno));
    if (is_path && access(program, F_OK) == 0)
        return complain(arena, STATUS_NO_PROGRAM, program,
                        "its interpreter is missing; check the #! line, also for a CRLF ending");
    return complain(arena, STATUS_NO_PROGRAM, program, "no such program");
}

/* execvp's own search would pass over a script whose interpreter is missing, and run another of that name. */
static const char *find_program(struct arena *arena, const char *name)
{
    const char *path = strchr(name, '/') ? NULL : getenv("PATH");
    const struct strings folders = strings_split(arena, path ? path : "", ":");
    VEC_EACH (folder, &folders) {
        const char *program = path_join(arena, *folder, name);
        struct stat status;
        if (stat(program, &status) == 0 && S_ISREG(status.st_mode) && access(program, X_OK) == 0)
            return program;
    }
    return name;
}

/* Does what a shell would. Returns only on failure, having said why, with the status to exit with. */
static int command_become(struct arena *arena, const struct launch_spec *spec)
{
    if (chdir(spec->cwd) != 0)
        return complain(arena, STATUS_FAILED, spec->cwd,
                        errno == ENOENT || errno == ENOTDIR ? "no such folder" : strerror(errno));
    VEC_EACH (redirection, &spec->redirections) {
        const int source = open_source(arena, redirection);
        if (source < 0 || dup2(source, redirection->fd) < 0)
            return complain(arena, STATUS_FAILED, redirection->text, strerror(errno));
    }
    /* execvp gives a script with no #! line to sh. */
    const char *program = find_program(arena, spec->argv.items[0]);
    execvp(program, (char *const *)spec->argv.items);
    return explain_failed_exec(arena, program);
}

enum { LOWEST_IO_LEVEL = 7 };

static bool receive_spec(struct arena *arena, struct launch_spec *spec, struct error *error)
{
    /* Anywhere else, this would run a command unjudged. A peer outside the pid namespace shows as pid 0. */
    struct ucred peer;
    if (getsockopt(LAUNCHER_FD_CONTROL, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0 ||
        peer.pid != 0)
        return fail(error, "%s is only for safesh's own use", LAUNCHER_ARGUMENT);
    struct text bytes = {.arena = arena};
    if (!fd_read_all(LAUNCHER_FD_SPEC, SIZE_MAX, &bytes) || !launch_spec_decode(arena, &bytes, spec))
        return fail(error, "the launcher cannot read what to run");
    return true;
}

static bool lower_rlimit(unsigned resource, uint64_t most)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 &&
           setrlimit(resource, &(struct rlimit){MIN(limit.rlim_cur, most), MIN(limit.rlim_max, most)}) == 0;
}

/* The command inherits all this. The priorities are a courtesy, and fail if they are lower already. The idle
 * I/O class is not used, since a busy disk would starve it. */
static bool apply_limits(const struct launch_spec *spec, struct error *error)
{
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), COMMAND_NICE));
    syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_PRIO_VALUE(IOPRIO_CLASS_BE, LOWEST_IO_LEVEL));
    return (lower_rlimit(RLIMIT_FSIZE, spec->file_size) && lower_rlimit(RLIMIT_NPROC, spec->processes)) ||
           fail_errno(error, "the launcher cannot set the limits");
}

/* Gives a descriptor that tells of ended children and of the alarm, or -1. Every signal is blocked, since a
 * script's `kill 0` reaches the launcher too. */
static int open_events(void)
{
    sigset_t signals;
    sigfillset(&signals);
    return sigprocmask(SIG_SETMASK, &signals, NULL) == 0 ? signalfd(-1, &signals, SFD_CLOEXEC) : -1;
}

static _Noreturn void run_child(struct arena *arena, const struct launch_spec *spec)
{
    sigset_t none;
    sigemptyset(&none);
    if (sigprocmask(SIG_SETMASK, &none, NULL) != 0 || dup2(LAUNCHER_FD_ERR, STDERR_FILENO) < 0)
        _exit(STATUS_NOT_STARTED);
    closefrom(STDERR_FILENO + 1);
    _exit(command_become(arena, spec));
}

/* Much cheaper than fork, but only for a plain start: run_child opens redirections, which may block, and
 * explains a missing folder or a program that cannot be executed. */
static bool spawn_child(struct arena *arena, const struct launch_spec *spec, pid_t *command)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all); /* Or glibc asks for each handler first. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    char *const *argv = (char *const *)spec->argv.items;
    const bool spawned =
        posix_spawn_file_actions_addchdir_np(&actions, spec->cwd) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, LAUNCHER_FD_ERR, STDERR_FILENO) == 0 &&
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) == 0 &&
        posix_spawnp(command, find_program(arena, argv[0]), &actions, &attributes, argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return spawned;
}

static bool start_command(struct arena *arena, const struct launch_spec *spec, pid_t *command,
                          struct error *error)
{
    VEC_EACH (variable, &spec->environment)
        if (putenv((char *)*variable) != 0)
            return fail_errno(error, "the launcher cannot set the environment");
    if (spec->redirections.count > 0 || !spawn_child(arena, spec, command))
        *command = fork();
    if (*command == 0)
        run_child(arena, spec);
    if (*command < 0 || !fd_write_all(LAUNCHER_FD_CONTROL, &(char){LAUNCHER_READY}, 1))
        return fail_errno(error, "the launcher cannot start the command");
    /* So that whoever feeds the command learns when it stops reading. */
    close(STDIN_FILENO);
    return true;
}

/* False if all is to end at once: on SIGKILL, or when the supervisor is gone. */
static bool pass_signal_on(void)
{
    unsigned char number;
    if (read(LAUNCHER_FD_CONTROL, &number, 1) != 1 || number == SIGKILL)
        return false;
    descendants_signal(number);
    return true;
}

/* A kernel may be built without I/O accounting or System V IPC. Such a probe is sent empty. */
static bool send_probe(int fd)
{
    const struct launcher_report message = {.kind = LAUNCHER_PROBE, .launcher = (uint64_t)getpid()};
    return fdpass_send(LAUNCHER_FD_CONTROL, &message, sizeof message, fd);
}

static bool send_root(struct error *error)
{
    FD_SCOPED root = open("/", O_PATH | O_CLOEXEC);
    return (root >= 0 && send_probe(root)) || fail_errno(error, "the launcher cannot pass its root on");
}

static bool send_meters(int io)
{
    FD_SCOPED segments = open("/proc/sysvipc/shm", O_RDONLY | O_CLOEXEC);
    return send_probe(io) && send_probe(segments);
}

/* Reaps what has ended. True once the command has, and for a job once every process has. */
static bool has_ended(const struct launch_spec *spec, pid_t *command, int *status)
{
    int how;
    pid_t ended;
    while ((ended = waitpid(-1, &how, __WALL | WNOHANG)) > 0) {
        if (ended == *command) {
            *status = status_of_wait(how);
            *command = 0;
        }
    }
    return ended < 0 || (!*command && !spec->is_job);
}

static int await_command(const struct launch_spec *spec, pid_t command, int events, int io)
{
    int status = STATUS_KILLED;
    const uint64_t probes_due = clock_monotonic_ms() + PROBES_AFTER_MS;
    int wait_ms = PROBES_AFTER_MS;
    struct pollfd watched[] = {{.fd = events, .events = POLLIN},
                               {.fd = LAUNCHER_FD_CONTROL, .events = POLLIN}};
    while (TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), wait_ms)) >= 0) {
        struct signalfd_siginfo event;
        if (watched[0].revents && (read(events, &event, sizeof event) < 0 ||
                                   (event.ssi_signo == SIGALRM && event.ssi_code == SI_KERNEL)))
            break;
        if (has_ended(spec, &command, &status))
            return status;
        if (watched[1].revents && !pass_signal_on())
            break;
        if (wait_ms >= 0 && clock_monotonic_ms() >= probes_due) {
            if (!send_meters(io))
                break;
            wait_ms = -1;
        }
    }
    return STATUS_KILLED;
}

static void add_usage(struct launcher_report *report, int io)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    report->cpu_ms = (uint64_t)((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * MS_PER_SECOND +
                                (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000);
    report->stored = (uint64_t)usage.ru_oublock * DEV_BSIZE;
    report->largest_process = (uint64_t)usage.ru_maxrss * 1024;
    struct excerpt excerpt;
    report->sent = excerpt_number(excerpt_read_fd(&excerpt, io), "\nwchar:");
    if (report->status != 0)
        report->last_pid = processes_last_pid(AT_FDCWD, "/proc");
}

/* Ends what the command left running before it tells the status, so that the supervisor need not wait while
 * the kernel takes the namespaces apart. */
static bool report_end(int status, int io, time_t started)
{
    struct launcher_report report = {
        .kind = LAUNCHER_DONE, .status = (unsigned char)status, .launcher = (uint64_t)getpid()};
    report.left_running = descendants_end();
    segments_release(started);
    add_usage(&report, io);
    return fd_write_all(LAUNCHER_FD_CONTROL, &report, sizeof report);
}

static bool launch(struct arena *arena, int *status, struct error *error)
{
    struct launch_spec spec;
    if (!receive_spec(arena, &spec, error) || !send_root(error) ||
        !filter_receive(LAUNCHER_FD_CONTROL, error))
        return false;
    /* Once the launcher is not dumpable, this file is root's. */
    FD_SCOPED io = open("/proc/self/io", O_RDONLY | O_CLOEXEC);
    /* So that no command can trace the launcher, or take its socket and speak for it. */
    if (prctl(PR_SET_DUMPABLE, 0) != 0)
        return fail_errno(error, "the launcher cannot make itself undumpable");
    FD_SCOPED events = open_events();
    if (events < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return fail_errno(error, "the launcher cannot watch its children");
    prctl(PR_SET_NAME, "safesh");
    const time_t started = time(NULL);
    pid_t command;
    if (!apply_limits(&spec, error) || !start_command(arena, &spec, &command, error))
        return false;
    /* The supervisor keeps the time. This holds when it cannot: suspended, or saving a huge file. */
    alarm((unsigned)spec.timeout + STOP_GRACE + 1);
    *status = await_command(&spec, command, events, io);
    return report_end(*status, io, started) ||
           fail_errno(error, "the launcher cannot tell the command's status");
}

int launcher_main(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    ARENA_SCOPED(arena);
    struct error error;
    int status = STATUS_NOT_STARTED;
    if (!launch(&arena, &status, &error))
        dprintf(STDERR_FILENO, "safesh: %s\n", error.text);
    return status;
}
