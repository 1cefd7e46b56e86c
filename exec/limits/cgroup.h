/* exec/limits/cgroup.h: a cgroup v2 for one command, where the user has been given one to divide. */
#ifndef SAFESH_EXEC_LIMITS_CGROUP_H
#define SAFESH_EXEC_LIMITS_CGROUP_H

#include "config/config.h"

#include <sys/types.h>

struct cgroup_events {
    bool out_of_memory, out_of_processes;
};

/* `root` comes before /proc and /sys in every path: "" but in tests. */

/* The delegated cgroup in which safesh can make others with memory and pids controllers, or NULL. */
const char *cgroup_find(struct arena *arena, const char *root);
/* Makes a cgroup with these limits and moves `first` and its descendants there. Gives its folder, or NULL. */
const char *cgroup_enter(struct arena *arena, const char *root, const struct limits *limits, pid_t first);
struct cgroup_events cgroup_read_events(const char *folder);
/* Its processes must have ended. One that is left behind is removed by a later cgroup_enter. */
void cgroup_remove(const char *folder);

#endif
