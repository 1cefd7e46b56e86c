/* exec/sandbox/rootfs.h: the sandbox's file tree, as the steps that make it. */
#ifndef SAFESH_EXEC_SANDBOX_ROOTFS_H
#define SAFESH_EXEC_SANDBOX_ROOTFS_H

#include "base/error.h"
#include "base/vec.h"
#include "exec/sandbox/overlays.h"

/* Each makes the folders on the way to its path, and covers what earlier steps put there. */
enum rootfs_step_kind {
    ROOTFS_READ,         /* Shows the host's `source`, unless that is missing. */
    ROOTFS_WRITE,        /* The same, writable. */
    ROOTFS_DEVICE,       /* The same, for a device. */
    ROOTFS_EMPTY_FOLDER, /* Read-only, like the root, once all steps are done. */
    ROOTFS_COVER,        /* Shows the `length` bytes at `source`, read-only, in place of a file. */
    ROOTFS_LINK,         /* A symlink to `source`. */
    ROOTFS_SCRIPT,       /* A ROOTFS_FILE that can be run. */
    ROOTFS_FILE,         /* Holds the `length` bytes at `source`. Lies outside every mount. */
};

struct rootfs_step {
    enum rootfs_step_kind kind;
    const char *path, *source;
    size_t length;
};

/* It starts as an empty root with a /dev, and a /proc. */
struct rootfs {
    VEC(struct rootfs_step) steps;
    struct overlays overlays; /* To mount first, since steps bind them. */
    bool shows_proc;          /* The mount helper's /proc is the command's. Otherwise it is left to bwrap. */
};

/* Where rootfs_assemble puts it: a folder that every system has, and that no step shows. */
#define ROOTFS_PLACE "/dev/pts"

/* Moves this process, which must have one thread, into new user and mount namespaces, under its own ids. */
MUST_CHECK bool rootfs_unshare(struct arena *arena);
/* A copy of the mounts at and below `path`, attached nowhere, or -1. */
int rootfs_copy_mounts(const char *path);
bool rootfs_place_mounts(int mounts, const char *path);
/* Makes the tree in those namespaces. */
MUST_CHECK bool rootfs_assemble(struct arena *arena, const struct rootfs *rootfs, struct error *error);
/* False if the kernel lacks the mount calls, before Linux 5.12, or a security policy denies them. */
bool rootfs_can_assemble(void);

#endif
