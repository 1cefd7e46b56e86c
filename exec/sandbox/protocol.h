/* exec/sandbox/protocol.h: what passes between the supervisor outside and the launcher inside. */
#ifndef SAFESH_EXEC_SANDBOX_PROTOCOL_H
#define SAFESH_EXEC_SANDBOX_PROTOCOL_H

#include "base/text.h"
#include "config/config.h"
#include "gate/plan.h"

/* The launcher's descriptors. Its 0 and 1 are already the command's; its 2 collects why a start failed.
 * Over the control socket go, one message each: LAUNCHER_PROBE out with the root, the choice of filter in,
 * LAUNCHER_LISTENER out if that traps calls, LAUNCHER_READY out, signals in, a byte each, LAUNCHER_PROBE out
 * with each other probe, and a launcher_report out. When the socket closes, the launcher ends the command. */
enum { LAUNCHER_FD_ERR = 3, LAUNCHER_FD_CONTROL, LAUNCHER_FD_SPEC, LAUNCHER_FD_PROGRAM };
enum { LAUNCHER_LISTENER = 'L', LAUNCHER_READY = 'R', LAUNCHER_PROBE = 'W', LAUNCHER_DONE = 'D' };

/* The fds through which the watchdog measures the sandbox: its root folder, and two files that only the
 * launcher can open, its /proc/self/io and /proc/sysvipc/shm. Those two are sent once the command has run for
 * PROBES_AFTER_MS. The root comes first, since the listener finds files from it too. */
enum probe { PROBE_ROOT, PROBE_IO, PROBE_SEGMENTS, PROBE_COUNT };
enum { PROBES_AFTER_MS = 5 };

struct launcher_report {
    unsigned char kind; /* LAUNCHER_DONE, or LAUNCHER_PROBE with only `launcher` set. */
    unsigned char status;
    uint64_t cpu_ms, stored, sent, largest_process; /* Of every process that was waited for. */
    uint64_t left_running;                          /* Processes that outlived the command. */
    uint64_t launcher;                              /* Its pid. */
    uint64_t last_pid;                              /* 0 unless the command failed. */
};

/* A third of the CPU share of the user's own programs: they stay responsive, and no command starves. */
enum { COMMAND_NICE = 5 };

/* Seconds that a command has to end in after SIGTERM. */
enum { STOP_GRACE = 2 };

/* Sent as a file: in bwrap's argv it would be limited in size and visible to every user. */
struct launch_spec {
    const char *cwd;
    struct strings argv;
    struct strings environment; /* NAME=value. The last of a name wins. */
    VEC(struct plan_redirection) redirections;
    uint64_t timeout;
    uint64_t file_size, processes; /* As rlimits. */
    bool is_job;
};

/* One byte over the limit, so that a file which was cut short differs from one that just fits. */
uint64_t launch_spec_file_size(const struct limits *limits);
/* Well over the limit: the watchdog stops the command and says why, and this only bounds a fork bomb's lead.
 */
uint64_t launch_spec_processes(const struct limits *limits);

struct text launch_spec_encode(struct arena *arena, const struct plan *plan, const struct limits *limits,
                               const struct strings *environment);
/* Borrows `bytes`. False if they are malformed. */
MUST_CHECK bool launch_spec_decode(struct arena *arena, const struct text *bytes, struct launch_spec *spec);

/* safesh starts itself inside the sandbox with this first argument; `main` then calls launcher_main. */
#define LAUNCHER_ARGUMENT "--launcher"
int launcher_main(int argc, char **argv);

#endif
