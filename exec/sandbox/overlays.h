/* exec/sandbox/overlays.h: shows the user's caches copy on write.
 *
 * Each is an overlayfs: the user's folder is the lower layer, which the kernel never writes, and the upper
 * one is in the workspace's state. An upper layer may be mounted only once, so the mounts live in the
 * namespace daemon's mount namespace, and each command gets a copy of them.
 *
 * A command binds the mount point in any case. Where no overlay can be mounted, that is a plain private
 * folder. */
#ifndef SAFESH_EXEC_SANDBOX_OVERLAYS_H
#define SAFESH_EXEC_SANDBOX_OVERLAYS_H

#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

/* A zeroed one is empty and ready. */
struct overlays {
    const char *parent;
    struct strings folders; /* In `parent`. Each has the layers of one overlay, and its mount point. */
};

/* Prepares an overlay on the host's folder `lower`, which may be missing. Gives its mount point, or NULL. */
MUST_CHECK const char *overlays_add(struct arena *arena, struct overlays *overlays, const char *state,
                                    const char *lower, struct error *error);
/* The folders of those that no command has had for so long. They may still be mounted. */
struct strings overlays_unused(struct arena *arena, const char *state, uint64_t seconds);
/* Mounts those that are not mounted yet. Call it in the daemon's mount namespace. False if there are none. */
bool overlays_mount(const struct overlays *overlays);

#endif
