/* Checks of the plan as a whole: git's refs, and the space that it needs. */
#include "base/path.h"
#include "base/text.h"
#include "git/refs.h"
#include "undo/restore/plan.h"

#include <inttypes.h>
#include <sys/param.h>
#include <sys/statvfs.h>

enum { BLOCK_BYTES = 4096, MEGABYTE = 1 << 20 };

struct need {
    struct item *folder; /* One on the filesystem. */
    uint64_t bytes;
};

struct needs {
    VEC_FIELDS(struct need);
};

/* As the chosen requests left them, or an undo that went part of the way. */
static bool refs_are_as_left(const struct restore_plan *plan)
{
    const char *now = git_refs_fingerprint(plan->arena, plan->journal->view);
    bool as_left = true;
    VEC_EACH (past, &plan->history.requests) {
        const char *refs = past->entry.summary.git_refs;
        if (refs && past->chosen)
            as_left = equals(refs, now);
        else if (refs && past_is_partial_undo(past))
            as_left = as_left || equals(refs, now);
    }
    return as_left;
}

static void check_refs(struct restore_plan *plan)
{
    const struct view *view = plan->journal->view;
    VEC_EACH (slot, &plan->items) {
        const char *path = (*slot)->path;
        if ((*slot)->task == TASK_NONE || !view->git_common_dir || !path_within(path, view->git_common_dir))
            continue;
        if (!refs_are_as_left(plan))
            item_conflict(plan_item(plan, view->git_common_dir), "git's HEAD or refs have moved since");
        return;
    }
}

static uint64_t bytes_needed(const struct item *item)
{
    if (item->task == TASK_NONE || item->task == TASK_REMOVE || item->moved || item->keeps_contents)
        return 0;
    return howmany(item->wanted->size, BLOCK_BYTES) * BLOCK_BYTES;
}

static void add_need(struct arena *arena, struct needs *needs, struct item *folder, uint64_t bytes)
{
    VEC_EACH (need, needs) {
        if (need->folder->present.device == folder->present.device) {
            need->bytes += bytes;
            return;
        }
    }
    VEC_PUSH(arena, needs, (struct need){folder, bytes});
}

/* What is replaced moves to the journal, so nothing counts as freed. */
static bool check_space(struct restore_plan *plan, struct error *error)
{
    struct needs needs = {0};
    VEC_EACH (slot, &plan->items) {
        const uint64_t bytes = bytes_needed(*slot);
        struct item *anchor = item_anchor(*slot);
        if (bytes > 0)
            add_need(plan->arena, &needs, anchor ? anchor : *slot, bytes);
    }
    VEC_EACH (need, &needs) {
        struct statvfs disk;
        if (statvfs(need->folder->path, &disk) != 0)
            return plan_fail(plan, "find the free space of", need->folder->path, error);
        const uint64_t spare = (uint64_t)disk.f_bavail * disk.f_frsize;
        if (disk.f_blocks == 0 || spare >= need->bytes)
            continue;
        need->folder->conflict =
            arena_printf(plan->arena, "its disk has too little space: free %" PRIu64 " MB",
                         howmany(need->bytes - spare, MEGABYTE));
        plan->lacks_space = true;
    }
    return true;
}

bool plan_check_whole(struct restore_plan *plan, struct error *error)
{
    check_refs(plan);
    return check_space(plan, error);
}
