/* Where the old contents of a file are today. */
#include "base/file.h"
#include "base/path.h"
#include "undo/journal/blob.h"
#include "undo/restore/plan.h"

#include <fcntl.h>

/* A live file, as some request left it. */
struct trail {
    const char *path;
    const struct state *state;
};

static bool holds_same_contents(const struct state *left, const struct state *right)
{
    return S_ISREG(left->mode) && S_ISREG(right->mode) && left->size == right->size &&
           time_equal(left->mtime, right->mtime);
}

static struct trail trail_of(const struct past *past, const struct version *version)
{
    const struct change *change = past_change(past, version->source);
    return (struct trail){version->source, change ? &change->after : &version->state};
}

static bool take_saved(struct item *item, const struct version *version)
{
    struct stat status;
    if (version->contents != CONTENTS_SAVED || stat(version->source, &status) != 0 ||
        (uint64_t)status.st_size < item->version->state.size)
        return false;
    item->source = version->source;
    return true;
}

/* Through one later request, which may have saved the file or moved it on. True once it is found. */
static bool follow(struct item *item, const struct past *past, struct trail *trail)
{
    const struct change *change = past_change(past, trail->path);
    if (!change)
        return false;
    VEC_EACH (version, &change->before) {
        if (!holds_same_contents(&version->state, trail->state))
            continue;
        if (take_saved(item, version))
            return true;
        if (version->contents == CONTENTS_LIVE && !past->entry.summary.running) {
            *trail = trail_of(past, version);
            return false;
        }
    }
    return false;
}

static void take_live(struct restore_plan *plan, struct item *item, const struct trail *trail)
{
    const int parent = scratch_parent(plan->site, trail->path);
    struct state state;
    if (parent < 0 || !state_read(plan->arena, parent, path_name(trail->path), &state) ||
        !holds_same_contents(&state, trail->state) || state.size < item->version->state.size)
        return;
    item->source = trail->path;
    item->source_is_live = true;
    item->keeps_contents = state_same_inode(&state, &item->present);
}

bool plan_find_source(struct restore_plan *plan, struct item *item, struct error *error)
{
    if (take_saved(item, item->version) || item->version->contents != CONTENTS_LIVE)
        return true;
    struct trail trail = trail_of(item->past, item->version);
    VEC_EACH (past, &plan->history.requests) {
        if (past == item->past ||
            (!past->entry.summary.running && past->entry.summary.end_ns < item->past->entry.summary.end_ns))
            continue;
        if (!history_load(&plan->history, past, error))
            return false;
        if (follow(item, past, &trail))
            return true;
    }
    take_live(plan, item, &trail);
    return true;
}

int plan_open_source(const struct restore_plan *plan, const struct item *item)
{
    return item->source_is_live ? scratch_open_file(plan->site, item->source, O_RDONLY)
                                : open(item->source, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
}

bool plan_source_matches(const struct restore_plan *plan, const struct item *item, const char *path)
{
    if (item->version->state.size == 0 || (item->source_is_live && equals(item->source, path)))
        return true;
    if (!item->source)
        return false;
    FD_SCOPED source = plan_open_source(plan, item);
    FD_SCOPED file = scratch_open_file(plan->site, path, O_RDONLY);
    return blob_same_bytes(source, file, item->version->state.size);
}
