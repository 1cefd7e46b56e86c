/* exec/sandbox/start.h: starts the sandbox, which is the boundary around a command.
 *
 * mounts.c turns the view and the plan's grants into a list of mounts (rootfs.h), and environment.c builds
 * the variables from an allowlist. The mount helper (start.c) assembles that tree and starts bubblewrap on it
 * (bwrap.c). bwrap enters a new user namespace, drops every capability, and runs the launcher (launcher.c),
 * which loads the seccomp filter (seccomp.c), sets the rlimits and starts the command. protocol.h has what
 * the launcher and the supervisor say to each other.
 *
 * Why that is safe. The tree starts empty, so a path that no step shows does not exist, and only a grant
 * makes a mount writable. The command cannot undo a mount, as start.c explains. Its network namespace has
 * only a loopback, its pid namespace only the workspace's commands, and its session no terminal. It inherits
 * no fd but its three streams. The filter refuses the system calls that reach past namespaces, and it cannot
 * be removed. */
#ifndef SAFESH_EXEC_SANDBOX_START_H
#define SAFESH_EXEC_SANDBOX_START_H

#include "exec/sandbox/bwrap.h"

/* The namespaces that a workspace's commands share. */
struct shared_namespaces {
    int folder;         /* /proc/1/ns of their process 1. Negative if the command shares none. */
    bool own_processes; /* It shares the network, but neither pids nor IPC. */
};

/* Moves this process, which must have one thread, into the one called `name` in that folder. */
MUST_CHECK bool namespace_enter(int folder, const char *name);

/* `pid` is bwrap's, a child of the calling thread. The caller's own namespaces
 * stay as they are. */
MUST_CHECK bool sandbox_start(struct bwrap *bwrap, const char *program,
                              const struct shared_namespaces *shared, pid_t *pid, struct error *error);

#endif
