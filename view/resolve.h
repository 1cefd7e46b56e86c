/* view/resolve.h: follows a path as the kernel will inside the sandbox, missing tails included. */
#ifndef SAFESH_VIEW_RESOLVE_H
#define SAFESH_VIEW_RESOLVE_H

#include "view/view.h"

#include <sys/types.h>

struct resolved {
    const char *path; /* In the sandbox: absolute, with no `.`, `..` or symlink but perhaps the last. */
    const char *host;
    const struct region *region;
    mode_t mode; /* Of `host`, or 0 if nothing is there. */
};

enum resolve_status { RESOLVE_LOOP, RESOLVE_TOO_LONG, RESOLVE_OK };
enum last_link { LAST_LINK_FOLLOW, LAST_LINK_KEEP };

/* `cwd` is a resolved path. As in the kernel, a trailing slash follows a last symlink in any case. */
MUST_CHECK enum resolve_status resolve_path(struct arena *arena, const struct view *view, const char *cwd,
                                            const char *path, enum last_link last, struct resolved *out);

#endif
