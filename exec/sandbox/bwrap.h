/* exec/sandbox/bwrap.h: one call of bubblewrap: its arguments, the descriptors it inherits, and its start. */
#ifndef SAFESH_EXEC_SANDBOX_BWRAP_H
#define SAFESH_EXEC_SANDBOX_BWRAP_H

#include "base/text.h"
#include "exec/sandbox/rootfs.h"
#include "view/view.h"

#include <sys/types.h>

/* Start with `{.arena = arena}`. */
struct bwrap {
    struct arena *arena;
    struct strings arguments, command;
    struct rootfs rootfs;
    VEC(int) descriptors; /* bwrap gets each under its index here, and no others. */
    bool as_sibling; /* It becomes a child of the caller's parent, which must reap it even if exec fails. */
};

#define BWRAP_ADD(bwrap, ...) bwrap_add((bwrap), (const char *const[]){__VA_ARGS__, NULL})
void bwrap_add(struct bwrap *bwrap, const char *const *arguments);

/* Takes `fd` over, and closes it with the arena. False, with errno untouched, if it is negative. */
MUST_CHECK bool bwrap_hand(struct bwrap *bwrap, int fd);
/* Gives the sandbox a read-only file, at no cost of a mount. `path` must lie outside every mount. */
void bwrap_add_file(struct bwrap *bwrap, const char *path, const struct text *contents);
/* The arguments that mount /proc, which must come after the root. */
struct strings bwrap_proc_arguments(struct arena *arena);
/* Adds the arguments with which bwrap makes the tree itself. */
MUST_CHECK bool bwrap_add_tree(struct bwrap *bwrap, struct error *error);

MUST_CHECK bool bwrap_spawn(const struct bwrap *bwrap, const char *program, pid_t *pid, struct error *error);
/* The first line in the file that was bwrap's stderr, safe to print. NULL if it is empty. */
const char *bwrap_first_error(struct arena *arena, int stderr_file);

#endif
