/* exec/git/broker.h: does for a git command what cannot happen in its own sandbox.
 *
 * git must do what it does in the user's shell, but a sandbox cannot hold both credentials and the project's
 * code. So git's settings are forced to name a shim (shim.c), which calls the supervisor over a socket that
 * only this sandbox has. The supervisor answers one call at a time, while git waits:
 *
 *   git has credentials     its hooks and drivers run in a second sandbox, which has none (broker.c)
 *   git is about to push    its own list of the refs that would change is checked first (push.c)
 *   git has none            an object that a partial clone or LFS lacks is fetched by a second sandbox,
 *                           which has credentials and runs nothing of the project's (broker.c)
 *   git signs               the user's own program does, on the host, so the key is in no sandbox (sign.c)
 *
 * A hook can make calls too, and gains by them no more than a commit or a checkout would give it. */
#ifndef SAFESH_EXEC_GIT_BROKER_H
#define SAFESH_EXEC_GIT_BROKER_H

#include "exec/execution.h"
#include "exec/proxy/policy.h"

/* exec_run, which lies in a higher layer. */
typedef bool broker_runner(struct arena *arena, const struct execution *execution, struct outcome *outcome,
                           struct error *error);

struct broker;

/* Adds to `policy` what git needs in its sandbox. `*broker` is NULL unless the command is git or gh, and is
 * freed with `arena`. It may put a sink of its own before `execution->out`. All but broker_serve take
 * NULL too. */
MUST_CHECK bool broker_open(struct arena *arena, struct execution *execution, broker_runner *run,
                            struct net_policy *policy, struct broker **broker, struct error *error);
/* The sandbox has the socket mounted by now, so its name can go, and no kill leaves that behind. */
void broker_note_start(struct broker *broker);
/* Readable when a call waits. Or -1. */
int broker_fd(const struct broker *broker);
void broker_serve(struct broker *broker);
/* Records what has reached a remote, and adds that and any refusal to `outcome`. */
void broker_close(struct broker *broker, struct arena *arena, struct outcome *outcome);

#endif
