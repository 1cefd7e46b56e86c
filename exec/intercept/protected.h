/* exec/intercept/protected.h: keeps protected names from changing where no mount can: missing ones, symlinks,
 * and the folders above them. */
#ifndef SAFESH_EXEC_INTERCEPT_PROTECTED_H
#define SAFESH_EXEC_INTERCEPT_PROTECTED_H

#include "exec/intercept/lookup.h"

#include <sys/types.h>

struct requester {
    struct arena *arena;
    const struct view *view;
    unsigned grants;
    pid_t thread; /* The one that asks. */
};

/* Each gives the region that forbids the change, or NULL. */
const struct region *protected_change(const struct requester *requester, const struct target *target,
                                      bool makes_folder);
/* For what lies below `path`, which becomes a symlink if `from` is NULL, else the new name of `from`. */
const struct region *protected_arrival(const struct requester *requester, const char *from, const char *path);
/* Whether git itself asks, to write a commit's files. */
bool protected_is_checking_out(const struct requester *requester);

#endif
