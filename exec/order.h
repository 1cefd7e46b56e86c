/* exec/order.h: what passes between the supervisor outside and the launcher inside. */
#ifndef SAFESH_ORDER_H
#define SAFESH_ORDER_H

#include "base/text.h"
#include "gate/plan.h"

/* The launcher's descriptors. Its 0 and 1 are already the command's; its 2 collects why a start failed.
 * Over the control socket go, one message each: the seccomp filter in, LAUNCHER_LISTENER out if that traps
 * calls, LAUNCHER_READY out, signals in, a byte each, and LAUNCHER_DONE with the exit status out. When the
 * socket closes, the launcher ends and takes the sandbox with it. */
enum { LAUNCHER_FD_ERR = 3, LAUNCHER_FD_CONTROL, LAUNCHER_FD_ORDER, LAUNCHER_FD_PROGRAM };
enum { LAUNCHER_LISTENER = 'L', LAUNCHER_READY = 'R', LAUNCHER_DONE = 'D' };

/* Seconds that a command has to end in after SIGTERM. */
enum { STOP_GRACE = 2 };

/* Sent as a file: in bwrap's argv it would be limited in size and visible to every user. */
struct order {
    struct strings argv;
    struct strings environment; /* NAME=value. The last of a name wins. */
    VEC(struct plan_redirection) redirections;
    uint64_t timeout;
};

struct text order_encode(struct arena *arena, const struct plan *plan, const struct strings *environment);
/* Borrows `bytes`. False if they are not an order. */
MUST_CHECK bool order_decode(struct arena *arena, const struct text *bytes, struct order *order);

#endif
