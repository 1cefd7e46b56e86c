/* exec/intercept/lookup.h: which file a trapped call is about, by the name that it has in the view. */
#ifndef SAFESH_EXEC_INTERCEPT_LOOKUP_H
#define SAFESH_EXEC_INTERCEPT_LOOKUP_H

#include "exec/intercept/caller.h"
#include "exec/intercept/walk.h"
#include "view/view.h"

/* Start with `arena`, `view`, and `root` open on the sandbox's root. */
struct lookup {
    struct arena *arena;
    const struct view *view;
    int root;
    struct caller_links links;
    bool rearranged;        /* The command has mounted something, or changed its root. */
    struct strings sources; /* What it may have mounted elsewhere. */
};

/* Neither is set for what cannot be in the view, such as a pipe or a nested sandbox's own tmpfs. */
struct target {
    const char *path;            /* With no symlink but perhaps the last name. */
    const struct region *region; /* That of `path`. */
    const char *link;            /* In /proc, for a file that has lost its name or never had one. */
    const char *old_path;        /* What `link` reads. */
    bool is_absent;              /* Known to be missing. False means present or unknown. */
};

/* The target lasts as long as `scratch`. False leaves errno, which is ENOTUNIQ for a file that could be one
 * of the view's under an unknown name. */
MUST_CHECK bool lookup_find(struct arena *scratch, struct lookup *lookup, const struct path_arg *arg,
                            struct target *target);
/* Before a mount or a change of root. `source` is NULL if it names nothing in the view. */
void lookup_note_mount(struct lookup *lookup, const char *source);

#endif
