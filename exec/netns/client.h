/* exec/netns/client.h: a command's use of the namespaces that its workspace's commands share.
 *
 * A server started by one command must answer the next, and a pid file must mean the same to both. So all of
 * them run in one pid, one IPC and one network namespace, which has only a loopback. A daemon (daemon.c)
 * keeps those alive between commands. The first command starts the daemon, which has bwrap create the
 * namespaces and their process 1 (create.c), listens on a socket in the workspace's state folder, and exits
 * when it has been idle for ten minutes. If it is killed, so is every command: a second daemon's commands
 * could not see them.
 *
 * A command connects, gets an fd for the namespaces, and keeps the connection open while it runs. For that
 * long the daemon forwards the ports in the command's configuration between the host's loopback and the
 * private one (forward.c). Each command's user namespace lies below the daemon's, so no command has any
 * capability over what is shared. Without a daemon, a command gets namespaces of its own. */
#ifndef SAFESH_EXEC_NETNS_CLIENT_H
#define SAFESH_EXEC_NETNS_CLIENT_H

#include "view/view.h"

struct loopback {
    int daemon_fd;       /* While this is open the daemon stays, and forwards the command's ports. */
    int namespaces;      /* See struct shared_namespaces. */
    const char *warning; /* For one `safesh:` line: a port that cannot be forwarded. Or NULL. */
    const char *trouble; /* Why there are no namespaces. Or NULL. */
};

#define LOOPBACK_NONE ((struct loopback){.daemon_fd = -1, .namespaces = -1})

/* Starts the daemon if there is none. Whatever goes wrong leaves the command isolated, with `trouble` set. */
struct loopback loopback_join(struct arena *arena, const struct config *config, const struct view *view);
/* False with no namespaces, and for a caller in a pid namespace that is no ancestor of the workspace's. */
bool loopback_shares_pids(const struct loopback *loopback);
/* A non-blocking TCP socket that listens on a free port of the private 127.0.0.1. Negative on failure. */
MUST_CHECK int loopback_listen(const struct loopback *loopback, uint16_t *port, struct error *error);
/* The same for `port` at every private address, so that no command can listen on it meanwhile. Fails with
 * errno EADDRINUSE if one does already. */
MUST_CHECK int loopback_occupy(const struct loopback *loopback, uint16_t port, struct error *error);
/* Whether a TCP connection to that port of the private 127.0.0.1 or ::1 is accepted at once. */
bool loopback_answers(const struct loopback *loopback, uint16_t port);
/* Whether the daemon has died since it was joined. */
bool loopback_is_lost(const struct loopback *loopback);
/* For when the launcher was killed: returns once its orphans are gone. */
void loopback_end_orphans(const struct loopback *loopback);
/* Ends the daemon, and gives a lock that keeps another from starting. Negative while a command runs. */
MUST_CHECK int loopback_lock_out(const char *state);
/* For when the command has ended. */
void loopback_leave(struct loopback *loopback);

#endif
