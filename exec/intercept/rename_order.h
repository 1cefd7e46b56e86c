/* exec/intercept/rename_order.h: orders rename, link and symlink against other trapped calls.
 * The kernel resolves a path again after its call is let through, and does not say when. A rename in between
 * would make the call hit another file than the one that was saved. */
#ifndef SAFESH_EXEC_INTERCEPT_RENAME_ORDER_H
#define SAFESH_EXEC_INTERCEPT_RENAME_ORDER_H

#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { RENAME_ORDER_MAX = 64 };

/* The last call of each thread that may still be under way, oldest first. A zeroed one is ready. */
struct rename_order {
    struct pending_call {
        pid_t thread;
        int number;
        bool reroutes;
    } items[RENAME_ORDER_MAX];
    size_t count;
};

/* Before a call is examined: waits for the calls that it could race with, and adds it to the list. */
void rename_order_wait(struct rename_order *rename_order, const struct seccomp_notif *notice);
/* Waits for all of them. False if one takes too long; that one is not waited for again. */
bool rename_order_drain(struct rename_order *rename_order);
/* Whether it is certain, with no wait, that all of them are done. */
bool rename_order_is_idle(struct rename_order *rename_order);

#endif
