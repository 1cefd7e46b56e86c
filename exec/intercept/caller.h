/* exec/intercept/caller.h: the memory and descriptors of a thread that waits in a trapped call. Failures set
 * errno. */
#ifndef SAFESH_EXEC_INTERCEPT_CALLER_H
#define SAFESH_EXEC_INTERCEPT_CALLER_H

#include "base/arena.h"
#include "base/error.h"

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

MUST_CHECK bool caller_read(pid_t thread, uint64_t address, void *bytes, size_t length);
MUST_CHECK bool caller_read_path(pid_t thread, uint64_t address, char path[PATH_MAX]);

struct proc_path {
    char text[64];
};

struct proc_path caller_entry(pid_t thread, const char *name);
/* These take AT_FDCWD for its working folder. The link cannot be read if the process is not dumpable. */
struct proc_path caller_link(pid_t thread, int fd);
int caller_open(pid_t thread, int fd);

/* O_PATH fds on the links that were read last, which saves the way through /proc. Such an fd holds the link
 * and not its target, so it is never out of date. A zeroed one is ready. */
struct caller_links {
    struct held_link {
        pid_t thread;
        int fd, link;
    } items[16];
};

/* The target of caller_link, or NULL. */
const char *caller_read_link(struct arena *arena, struct caller_links *links, pid_t thread, int fd);
void caller_links_close(struct caller_links *links);

/* Whether its user namespace maps that user or group id. True for -1, which changes nothing, and if unknown.
 */
bool caller_has_id(pid_t thread, bool is_group, uint32_t id);

#endif
