/* exec/intercept/rename_order.h: keeps a call that changes where paths lead from overtaking another, or being
 * overtaken. The kernel looks a path up anew once its call is let through, and does not tell when it has. */
#ifndef SAFESH_EXEC_INTERCEPT_RENAME_ORDER_H
#define SAFESH_EXEC_INTERCEPT_RENAME_ORDER_H

#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { RENAME_ORDER_MAX = 64 };

/* The last call of each thread that may still be under way, oldest first. A zeroed one is ready. */
struct rename_order {
    struct turn {
        pid_t thread;
        int number;
        bool reroutes;
    } items[RENAME_ORDER_MAX];
    size_t count;
};

/* Before a call is examined: waits for those that it must not run beside, and counts it as under way. */
void rename_order_take(struct rename_order *rename_order, const struct seccomp_notif *notice);

#endif
