/* exec/intercept/walk.h: follows a path name by name, as the kernel will for a thread in the sandbox. */
#ifndef SAFESH_EXEC_INTERCEPT_WALK_H
#define SAFESH_EXEC_INTERCEPT_WALK_H

#include "base/arena.h"
#include "base/error.h"

#include <sys/types.h>

enum walk_end {
    WALK_NAME,     /* A name in a folder, whatever it leads to. */
    WALK_NOFOLLOW, /* A file, which may be a symlink. */
    WALK_FOLLOW,
};

struct path_arg {
    pid_t thread;
    int start; /* One of the thread's descriptors, or AT_FDCWD. With an empty path, the file itself. */
    const char *path;
    enum walk_end end;
    bool may_be_missing; /* The last name. WALK_NAME implies it. */
    bool start_is_root;  /* As with RESOLVE_IN_ROOT. */
};

/* Gives a descriptor of the file and a NULL `name`, or of the folder in which `name` is or would be. Gives -1
 * with the errno that the kernel would. */
int walk(struct arena *arena, const struct path_arg *arg, const char **name);

#endif
