#include "exec/supervisor.h"

#include "base/clock.h"
#include "base/fdpass.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/wait_status.h"
#include "exec/intercept/listener.h"
#include "exec/limits/watchdog.h"
#include "exec/sandbox/protocol.h"
#include "exec/sandbox/seccomp.h"
#include "exec/streams.h"
#include "git/provenance.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_LIMIT = 124, SHORT_GRACE_MS = 100 };

/* Each stage but the first lasts STOP_GRACE at most. */
enum stage { STAGE_RUNNING, STAGE_TERMINATED, STAGE_KILLED };

struct supervisor {
    struct arena *arena; /* Not to be used while the listener thread runs. */
    const struct execution *execution;
    struct sandbox *sandbox;
    struct outcome *outcome;
    struct error *error;
    struct listener listener;
    int idle_listener; /* Of a reading command, until it first calls connect. */
    int git_snapshot;  /* Only where there is no listener. */
    struct output_copier copier;
    bool started, done;
    enum { OUTPUT_NONE, OUTPUT_LOST, OUTPUT_COPYING, OUTPUT_COPIED } output;
    bool impatient; /* A signal has come. */
    enum stage stage;
    struct watchdog watchdog;
    struct launcher_report report; /* Zero until `done`. */
    struct stop stop;
    uint64_t deadline_ms; /* Of this stage. */
};

/* Reaches every process of the command. It can fail only when the launcher is ending anyway. */
static void send_signal(const struct supervisor *supervisor, int number)
{
    (void)send(supervisor->sandbox->control, &(unsigned char){(unsigned char)number}, 1,
               MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void enter_stage(struct supervisor *supervisor, enum stage stage)
{
    supervisor->stage = stage;
    supervisor->deadline_ms = clock_monotonic_ms() + (uint64_t)STOP_GRACE * MS_PER_SECOND;
    send_signal(supervisor, stage == STAGE_TERMINATED ? SIGTERM : SIGKILL);
}

/* SIGTERM comes first where there is time, so that git and the like can remove their locks. The first limit
 * is the one told, but a later one can hasten the end. */
static void stop_for_limit(struct supervisor *supervisor, const struct stop *stop, enum urgency urgency)
{
    if (!supervisor->stop.code)
        supervisor->stop = *stop;
    const enum stage stage = urgency == URGENCY_NOW ? STAGE_KILLED : STAGE_TERMINATED;
    if (supervisor->stage < stage)
        enter_stage(supervisor, stage);
    if (urgency == URGENCY_SOON && supervisor->stage == STAGE_TERMINATED)
        supervisor->deadline_ms = MIN(supervisor->deadline_ms, clock_monotonic_ms() + SHORT_GRACE_MS);
}

static void stop_for_timeout(struct supervisor *supervisor)
{
    const uint64_t timeout = supervisor->execution->plan->timeout;
    const uint64_t most = supervisor->execution->config->limits.max_timeout;
    struct stop stop;
    if (timeout == supervisor->execution->config->limits.job_timeout)
        stop_with(&stop, "limit.timeout",
                  "stopped after %" PRIu64 " s, the longest life of a job (limits.job_timeout)", timeout);
    else if (timeout > most)
        stop_with(&stop, "limit.timeout", "stopped after %" PRIu64 " s, the job's own timeout", timeout);
    else if (timeout == most)
        stop_with(&stop, "limit.timeout",
                  "stopped after %" PRIu64 " s, the longest timeout (limits.max_timeout); "
                  "do the work in smaller steps",
                  timeout);
    else
        stop_with(&stop, "limit.timeout",
                  "stopped after %" PRIu64 " s (limits.timeout, or the request's own); "
                  "--timeout can give it up to %" PRIu64 " s",
                  timeout, most);
    stop_for_limit(supervisor, &stop, URGENCY_CALM);
}

static void on_watchdog(struct supervisor *supervisor)
{
    struct stop stop;
    const enum urgency urgency = watchdog_poll(&supervisor->watchdog, &stop);
    if (urgency != URGENCY_NONE)
        stop_for_limit(supervisor, &stop, urgency);
}

static void on_deadline(struct supervisor *supervisor)
{
    if (supervisor->stage == STAGE_RUNNING) {
        stop_for_timeout(supervisor);
    } else if (supervisor->stage == STAGE_TERMINATED) {
        enter_stage(supervisor, STAGE_KILLED);
    } else {
        /* The launcher does not answer. It dies with bwrap. */
        kill(supervisor->sandbox->bwrap, SIGKILL);
        fd_close(&supervisor->sandbox->control);
    }
}

static void stop_for_output(struct supervisor *supervisor)
{
    struct stop stop;
    stop_with(&stop, "limit.output",
              "stopped after %" PRIu64 " bytes of output (limits.output); "
              "print less, or redirect it to a file in /tmp",
              supervisor->execution->config->limits.output);
    stop_for_limit(supervisor, &stop, URGENCY_CALM);
}

/* A command that prints nothing costs no thread. */
static void on_first_output(struct supervisor *supervisor)
{
    if (supervisor->output != OUTPUT_NONE || !output_copier_has_work(&supervisor->copier))
        return;
    supervisor->output = output_copier_start(&supervisor->copier) ? OUTPUT_COPYING : OUTPUT_LOST;
    if (supervisor->output == OUTPUT_COPYING)
        return;
    struct stop stop;
    stop_with(&stop, "limit.unwatched", "stopped, since its output cannot be copied: %s", strerror(errno));
    stop_for_limit(supervisor, &stop, URGENCY_NOW);
}

static void on_output(struct supervisor *supervisor)
{
    char byte;
    if (read(supervisor->copier.events, &byte, 1) == 1)
        stop_for_output(supervisor);
    else
        supervisor->output = OUTPUT_COPIED;
}

static void on_stdin(struct supervisor *supervisor)
{
    stdin_pipe_more(&supervisor->sandbox->stdin_pipe);
}

static void on_signal(struct supervisor *supervisor)
{
    struct signalfd_siginfo signal;
    if (read(supervisor->sandbox->signals, &signal, sizeof signal) <= 0 || signal.ssi_signo == SIGPIPE)
        return;
    /* A queued SIGTERM is from `safesh stop`, which must not be ignored. */
    if (signal.ssi_signo == SIGTERM && signal.ssi_code == SI_QUEUE && supervisor->stage == STAGE_RUNNING)
        enter_stage(supervisor, STAGE_TERMINATED);
    else
        send_signal(supervisor, (int)signal.ssi_signo);
    supervisor->impatient = true;
}

static bool go_unrecorded(struct supervisor *supervisor, int cause)
{
    if (supervisor->execution->config->undo.required)
        return fail(
            supervisor->error,
            "changes cannot be recorded for undo, so nothing ran: %s. To run without undo, the user can "
            "set `undo: {required: false}` in config.yaml",
            cause == EBUSY ? "another program, such as an outer safesh, already has the seccomp listener"
                           : arena_printf(supervisor->arena,
                                          "the kernel gives no seccomp listener (%s; it takes Linux 5.6)",
                                          strerror(cause)));
    supervisor->outcome->unrecorded = true;
    const struct view *view = supervisor->execution->view;
    const bool writes_git =
        !view->git_dir || (supervisor->execution->plan->grants & (GRANT_GIT | GRANT_HOOKS));
    if (!provenance_begin_unwatched(view, writes_git, &supervisor->git_snapshot))
        return fail_errno(supervisor->error, "cannot record git's settings, so nothing ran");
    return filter_send(supervisor->sandbox->control, TRAP_NOTHING, supervisor->error);
}

static bool start_listener(struct supervisor *supervisor, int listener)
{
    return listener_start(&supervisor->listener, supervisor->arena, supervisor->execution, listener,
                          supervisor->watchdog.probes[PROBE_ROOT]) ||
           fail_errno(supervisor->error, "cannot start a thread");
}

static bool on_listener(struct supervisor *supervisor, int listener, int cause)
{
    const bool records = supervisor->execution->recorder;
    if (cause)
        return records ? go_unrecorded(supervisor, cause)
                       : filter_send(supervisor->sandbox->control, TRAP_NOTHING, supervisor->error);
    if (listener < 0)
        return fail(supervisor->error, "cannot receive the seccomp listener: too many open files");
    if (records)
        return start_listener(supervisor, listener);
    supervisor->idle_listener = listener;
    return true;
}

static void on_first_connect(struct supervisor *supervisor)
{
    if (!start_listener(supervisor, supervisor->idle_listener))
        fd_close(&supervisor->sandbox->control);
    supervisor->idle_listener = -1;
}

static void on_control(struct supervisor *supervisor)
{
    unsigned char message[sizeof supervisor->report];
    int fd;
    const ssize_t got = fdpass_receive(supervisor->sandbox->control, message, sizeof message, &fd);
    if (got == 2 && message[0] == LAUNCHER_LISTENER) {
        if (!on_listener(supervisor, fd, message[1]))
            fd_close(&supervisor->sandbox->control);
    } else if (got == sizeof message && message[0] == LAUNCHER_PROBE) {
        struct launcher_report probe;
        memcpy(&probe, message, sizeof message);
        watchdog_add_probe(&supervisor->watchdog, fd, probe.launcher);
    } else if (got == sizeof message && message[0] == LAUNCHER_DONE) {
        supervisor->done = true;
        memcpy(&supervisor->report, message, sizeof message);
        fd_close(&supervisor->sandbox->control);
    } else if (got > 0) {
        supervisor->started |= message[0] == LAUNCHER_READY;
        broker_note_start(supervisor->sandbox->broker);
    } else if (got == 0 || errno != ECONNRESET) {
        /* A reset says only that the launcher left a signal unread, and comes ahead of what it sent. */
        fd_close(&supervisor->sandbox->control);
    }
}

static void on_git_call(struct supervisor *supervisor)
{
    broker_serve(supervisor->sandbox->broker);
}

/* Waits for one round of events and handles them. False if none came. */
static bool poll_once(struct supervisor *supervisor, uint64_t wait_ms)
{
    const struct sandbox *sandbox = supervisor->sandbox;
    const bool awaits_output = supervisor->output == OUTPUT_NONE;
    const struct {
        int fd;
        short events;
        void (*handle)(struct supervisor *);
    } sources[] = {
        {awaits_output ? sandbox->out : -1, POLLIN, on_first_output},
        {awaits_output ? sandbox->err : -1, POLLIN, on_first_output},
        {supervisor->output == OUTPUT_COPYING ? supervisor->copier.events : -1, POLLIN, on_output},
        {sandbox->stdin_pipe.writer, POLLOUT, on_stdin},
        {sandbox->signals, POLLIN, on_signal},
        {sandbox->control, POLLIN, on_control},
        {supervisor->idle_listener, POLLIN, on_first_connect},
        {sandbox->control < 0 ? -1 : broker_fd(sandbox->broker), POLLIN, on_git_call},
    };
    struct pollfd watched[COUNT_OF(sources)];
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        watched[i] = (struct pollfd){.fd = sources[i].fd, .events = sources[i].events};
    if (poll(watched, COUNT_OF(watched), wait_ms > INT_MAX ? INT_MAX : (int)wait_ms) <= 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (watched[i].revents)
            sources[i].handle(supervisor);
    return true;
}

/* The machine's own init reaps orphans. A container's often does not. */
static bool are_orphans_reaped(void)
{
    const ino_t initial_pid_namespace = 0xEFFFFFFC;
    struct stat status;
    return stat("/proc/self/ns/pid", &status) == 0 && status.st_ino == initial_pid_namespace;
}

/* Once the launcher is done, only empty namespaces are left to end, and the next run or init can reap bwrap.
 * Otherwise the launcher was killed, and its orphans are left to process 1. */
static int collect_status(const struct supervisor *supervisor)
{
    static _Thread_local pid_t unreaped;
    if (unreaped)
        status_await(unreaped);
    unreaped = supervisor->done && !supervisor->watchdog.cgroup && are_orphans_reaped()
                   ? supervisor->sandbox->bwrap
                   : 0;
    const int status = unreaped ? 0 : status_await(supervisor->sandbox->bwrap);
    if (!supervisor->done)
        loopback_end_orphans(supervisor->sandbox->loopback);
    return supervisor->done ? supervisor->report.status : status;
}

static void await_command(void *context)
{
    struct supervisor *supervisor = context;
    /* Without the listener thread, every change fails with ENOSYS, and the journal may be left locked. */
    while (supervisor->sandbox->control >= 0 && !supervisor->listener.out_of_memory) {
        const uint64_t now = clock_monotonic_ms();
        if (now >= supervisor->deadline_ms)
            on_deadline(supervisor);
        else if (now >= supervisor->watchdog.due_ms)
            on_watchdog(supervisor);
        else
            poll_once(supervisor, MIN(supervisor->deadline_ms, supervisor->watchdog.due_ms) - now);
    }
    /* The launcher's alarm may have ended it while safesh was suspended. */
    if (supervisor->stage == STAGE_RUNNING && supervisor->report.status == STATUS_KILLED &&
        clock_monotonic_ms() >= supervisor->deadline_ms)
        stop_for_timeout(supervisor);
}

/* Like any writer, safesh waits for its reader, but only briefly once it has been told to stop. */
static void await_reader(struct supervisor *supervisor)
{
    on_first_output(supervisor);
    if (supervisor->output == OUTPUT_NONE || supervisor->output == OUTPUT_LOST)
        return;
    output_copier_drain(&supervisor->copier);
    while (supervisor->output == OUTPUT_COPYING) {
        const bool impatient = supervisor->impatient;
        if (!poll_once(supervisor, impatient ? (uint64_t)STOP_GRACE * MS_PER_SECOND : UINT64_MAX) &&
            impatient)
            break;
    }
    output_copier_finish(&supervisor->copier, supervisor->output == OUTPUT_COPYING);
}

static void close_watchdog(struct supervisor *supervisor)
{
    struct stop stop;
    if (watchdog_conclude(&supervisor->watchdog, &supervisor->report, &stop) && !supervisor->stop.code)
        supervisor->stop = stop;
    supervisor->outcome->usage = supervisor->watchdog.usage;
    watchdog_close(&supervisor->watchdog);
}

bool supervise(struct arena *arena, const struct execution *execution, struct sandbox *sandbox,
               struct outcome *outcome, struct error *error)
{
    const uint64_t start_ms = clock_monotonic_ms();
    struct supervisor supervisor = {.arena = arena,
                                    .execution = execution,
                                    .sandbox = sandbox,
                                    .outcome = outcome,
                                    .error = error,
                                    .idle_listener = -1,
                                    .git_snapshot = -1,
                                    .copier = {&sandbox->out, &sandbox->err, .execution = execution},
                                    .deadline_ms = start_ms + execution->plan->timeout * MS_PER_SECOND};
    if (!filter_send(sandbox->control, execution->recorder ? TRAP_CHANGES : TRAP_CONNECT, error)) {
        kill(sandbox->bwrap, SIGKILL);
        status_await(sandbox->bwrap);
        return false;
    }
    watchdog_open(&supervisor.watchdog, execution, sandbox->bwrap);
    /* The threads must not outlive this frame, even if memory runs out. */
    const bool had_memory = memory_guard(await_command, &supervisor);
    fd_close(&sandbox->control);
    fd_close(&supervisor.idle_listener);
    listener_stop(&supervisor.listener);
    const int status = collect_status(&supervisor);
    close_watchdog(&supervisor);
    fd_close(&supervisor.git_snapshot);
    if (outcome->unrecorded && !provenance_note_unwatched(execution->view))
        supervisor.listener.refusal = "git's new settings could not be recorded yet";
    await_reader(&supervisor);
    if (!had_memory || supervisor.listener.out_of_memory)
        memory_exhausted();
    outcome->limit_code = supervisor.stop.code;
    outcome->status = outcome->limit_code ? STATUS_LIMIT : status;
    outcome->limit_reason = outcome->limit_code ? arena_string(arena, supervisor.stop.reason) : NULL;
    outcome->refusal = supervisor.listener.refusal;
    outcome->left_running = outcome->limit_code || supervisor.impatient ? 0 : supervisor.report.left_running;
    outcome->signalled = supervisor.impatient;
    outcome->duration_ms = clock_monotonic_ms() - start_ms;
    return supervisor.started;
}
