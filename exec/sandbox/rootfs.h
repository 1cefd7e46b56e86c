/* exec/sandbox/rootfs.h: the sandbox's file tree, as the steps that make it. */
#ifndef SAFESH_EXEC_SANDBOX_ROOTFS_H
#define SAFESH_EXEC_SANDBOX_ROOTFS_H

#include "base/error.h"
#include "base/vec.h"

/* Each makes the folders on the way to its path, and covers what earlier steps put there. */
enum tree_step_kind {
    TREE_READ,         /* Shows the host's `source`, unless that is missing. */
    TREE_WRITE,        /* The same, writable. */
    TREE_DEVICE,       /* The same, for a device. */
    TREE_EMPTY_FOLDER, /* Read-only, like the root, once all steps are done. */
    TREE_EMPTY_FILE,
    TREE_LINK, /* A symlink to `source`. */
    TREE_FILE, /* Holds the `length` bytes at `source`. Lies outside every mount. */
};

struct tree_step {
    enum tree_step_kind kind;
    const char *path, *source;
    size_t length;
};

/* It starts as an empty root with a /dev, and ends with a /proc of its own. */
struct tree {
    VEC(struct tree_step) steps;
};

/* Where tree_assemble puts it: a folder that every system has, and that no step shows. */
#define TREE_PLACE "/dev/pts"

/* Moves this process, which must have one thread, into new user and mount namespaces, under its own ids. */
MUST_CHECK bool tree_unshare(struct arena *arena);
/* Makes the tree in those namespaces, with /proc left empty. */
MUST_CHECK bool tree_assemble(struct arena *arena, const struct tree *tree);

#endif
