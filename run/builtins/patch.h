/* run/builtins/patch.h: one file's net change in git's diff format, which `git apply` and `patch -p1` read.
 */
#ifndef SAFESH_RUN_BUILTINS_PATCH_H
#define SAFESH_RUN_BUILTINS_PATCH_H

#include "run/builtins/period.h"
#include "run/builtins/reply.h"

struct patch {
    const char *name;        /* From the workspace. */
    const char *action;      /* made, changed or deleted. */
    const char *text;        /* With secrets masked, but not yet safe to show. */
    const char *why;         /* Why it has no hunks though the contents differ, or NULL. */
    uint64_t added, removed; /* Lines. */
};

const char *patch_action(const struct net_change *change);
struct patch patch_of(struct arena *arena, const struct reply *reply, const struct net_change *change);

enum patch_line { PATCH_CONTEXT, PATCH_HEADER, PATCH_RANGE, PATCH_ADDED, PATCH_REMOVED };
/* `*in_hunks` starts false, and is carried from line to line. */
enum patch_line patch_line_kind(const char *line, bool *in_hunks);

#endif
