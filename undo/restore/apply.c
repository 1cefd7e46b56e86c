/* Carries a plan out. After a kill at any point, each path is as it was, restored, or in a state that
 * the next undo recognises as halfway; and all that was replaced is in the journal. */
#include "base/file.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/quote.h"
#include "undo/restore/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define TEMPORARY ".safesh-undo-"

struct work {
    struct restore_plan *plan;
    struct recorder *recorder;
    const char *temporary; /* A name. */
    struct error *error;
};

static bool failed(const struct work *work, const char *verb, const struct item *item)
{
    return plan_fail(work->plan, verb, item->path, work->error);
}

static bool save(const struct work *work, const struct item *item, enum touch touch)
{
    return recorder_touch(work->recorder, item->path, touch, work->error);
}

static bool is_retimed(const struct item *item)
{
    return item->desired && S_ISDIR(item->desired->mode) && item_ends_as_folder(item);
}

static bool is_rewritten(const struct item *item)
{
    return S_ISREG(item->desired->mode) &&
           (!item->keeps_contents || item->desired->size != item->present.size);
}

static enum touch touch_for(const struct item *item)
{
    if (item->task == TASK_REMOVE || item->task == TASK_MAKE)
        return TOUCH_NAME;
    return item->task == TASK_AMEND && is_rewritten(item) ? TOUCH_WRITE : TOUCH_METADATA;
}

static bool needs_copy(const struct item *item)
{
    return item->task != TASK_NONE && item->source_is_live && !item->keeps_contents && !item->moved;
}

/* A live source may itself be replaced, so all are copied before anything is. */
static bool copy_source(const struct work *work, struct item *item, size_t number)
{
    struct restore_plan *plan = work->plan;
    const struct item *lasting = item_lasting_parent(item);
    if (!lasting)
        return true;
    const char *path = arena_printf(plan->arena, "%s/%s-%zu", lasting->path, work->temporary, number);
    FD_SCOPED folder = scratch_note(plan->scratch, path, 0) ? scratch_hold_parent(plan->scratch, path) : -1;
    if (folder < 0 || !write_new(plan, item, folder, path_name(path)))
        return failed(work, "copy the old contents of", item);
    item->copy = path;
    return true;
}

static void find_access(const struct restore_plan *plan)
{
    for (size_t left = plan->items.count; left > 0; left--) {
        struct item *item = plan->items.items[left - 1];
        /* A hard-linked file that is amended may first get a copy of its own. */
        const bool renames = item->task == TASK_AMEND ? S_ISREG(item->present.mode) && item->present.links > 1
                                                      : item->task != TASK_NONE;
        if (item->parent)
            item->parent->access |= renames || needs_copy(item) ? W_OK | X_OK : X_OK;
    }
}

/* A file comes back by a rename, which must not show on a folder whose names the request left alone. */
static void keep_folder_time(const struct restore_plan *plan, struct item *item)
{
    if (item->version || item->desired || !S_ISDIR(item->present.mode))
        return;
    if (item->access & W_OK)
        item->desired = &item->present;
    const struct past *past = plan->history.requests.items + plan->history.requests.count - 1;
    for (; past > plan->history.first && past_is_partial_undo(past); past--) {
        const struct change *change = past_change(past, item->path);
        if (change && S_ISDIR(change->before.items[0].state.mode))
            item->desired = &change->before.items[0].state;
    }
}

/* Saving gives a file that is hard-linked to one outside a copy of its own, under all its names. */
static void follow_copy(const struct work *work, struct item *item)
{
    if (!S_ISREG(item->present.mode) || item->present.links == 1)
        return;
    ARENA_SCOPED(arena);
    const int folder = scratch_parent(work->plan->scratch, item->path);
    struct state now;
    if (folder >= 0 && state_read(&arena, folder, path_name(item->path), &now) &&
        state_equal(&now, &item->present))
        item->present.inode = now.inode;
}

static bool prepare(const struct work *work, struct item *item)
{
    keep_folder_time(work->plan, item);
    const bool closed = S_ISDIR(item->present.mode) && item->access &&
                        scratch_is_closed(item->path, item->present.mode, item->access);
    if (item->task != TASK_NONE && !item->moved) {
        const bool reachable = !item->parent || S_ISDIR(item->parent->present.mode);
        if (reachable && !save(work, item, touch_for(item)))
            return false;
    } else if (S_ISDIR(item->present.mode) && (closed || item->access & W_OK || is_retimed(item)) &&
               !save(work, item, TOUCH_METADATA)) {
        return false;
    }
    item->widened = closed;
    if (closed && !scratch_widen(work->plan->scratch, item->path, item->present.mode))
        return failed(work, "open up", item);
    return !S_ISDIR(item->present.mode) || !(item->access & W_OK) ||
           faccessat(AT_FDCWD, item->path, W_OK, AT_EACCESS) == 0 || failed(work, "write to", item);
}

static struct work work_of(struct restore_plan *plan, struct recorder *recorder, struct error *error)
{
    /* Worktrees share git's folder, and each numbers its own requests. */
    const uint64_t workspace = stable_hash(plan->journal->view->state);
    return (struct work){
        plan, recorder,
        arena_printf(plan->arena, TEMPORARY "%" PRIx64 "-%s", workspace, plan->options->own_id), error};
}

bool plan_prepare(struct restore_plan *plan, struct recorder *recorder, struct error *error)
{
    const struct work work = work_of(plan, recorder, error);
    find_access(plan);
    PROGRESS_SCOPED progress = {"saving what the undo replaces", .total = plan->items.count};
    VEC_EACH (slot, &plan->items) {
        progress_step(&progress);
        if (!prepare(&work, *slot))
            return false;
    }
    VEC_EACH (slot, &plan->items)
        follow_copy(&work, *slot);
    for (size_t i = 0; i < plan->items.count; i++)
        if (needs_copy(plan->items.items[i]) && !copy_source(&work, plan->items.items[i], i))
            return false;
    return true;
}

/* Saves what is at the path, and gives the fd of its folder. A file that appeared since the check, as when an
 * editor saves, stops the undo. */
static int save_and_recheck(const struct work *work, const struct item *item)
{
    if (!save(work, item, touch_for(item)))
        return -1;
    ARENA_SCOPED(arena);
    const int folder = scratch_parent(work->plan->scratch, item->path);
    struct state now;
    if (folder < 0 || !state_read(&arena, folder, path_name(item->path), &now)) {
        failed(work, "look at", item);
        return -1;
    }
    if (!now.mode || state_same_inode(&now, &item->present))
        return folder;
    error_set(work->error, false, "%s was replaced during the undo", quote_visible(&arena, item->path));
    errno = EEXIST;
    return -1;
}

static bool remove_present(const struct work *work, struct item *item)
{
    const int folder = save_and_recheck(work, item), flags = S_ISDIR(item->present.mode) ? AT_REMOVEDIR : 0;
    if (folder < 0)
        return false;
    if (unlinkat(folder, path_name(item->path), flags) != 0 && errno != ENOENT)
        return failed(work, "remove", item);
    item->present = (struct state){0};
    item->widened = false;
    return true;
}

static bool changes_kind(const struct item *item)
{
    return item->task == TASK_MAKE && item->present.mode &&
           S_ISDIR(item->present.mode) != S_ISDIR(item->desired->mode);
}

static bool clear_the_way(const struct work *work, struct item *item)
{
    const struct item *blocker = item;
    while (blocker && blocker->task == TASK_REMOVE)
        blocker = blocker->parent;
    return !blocker || !changes_kind(blocker) || remove_present(work, item);
}

static bool rename_to(const struct work *work, const char *from, const struct item *item)
{
    struct restore_scratch *scratch = work->plan->scratch;
    FD_SCOPED origin = scratch_hold_parent(scratch, from);
    if (origin < 0)
        return failed(work, "bring back", item);
    const int folder = save_and_recheck(work, item);
    return folder >= 0 &&
           (!item->moved || recorder_move(work->recorder, from, item->path, false, work->error)) &&
           (renameat(origin, path_name(from), folder, path_name(item->path)) == 0 ||
            failed(work, "bring back", item));
}

static bool move_back(const struct work *work, const struct item *item)
{
    return rename_to(work, item->moves_from->path, item);
}

/* With mode 0700, until close_folder. */
static bool make_folder(const struct work *work, struct item *item)
{
    if (item->task != TASK_MAKE || !S_ISDIR(item->desired->mode))
        return true;
    if (item->moved)
        return !item->moves_from || move_back(work, item);
    const int folder = save_and_recheck(work, item);
    return folder >= 0 && ((scratch_note(work->plan->scratch, item->path, item->desired->mode) &&
                            mkdirat(folder, path_name(item->path), S_IRWXU) == 0) ||
                           failed(work, "make", item));
}

static bool make_file(const struct work *work, const struct item *item)
{
    ARENA_SCOPED(arena);
    struct restore_plan *plan = work->plan;
    if (!item->parent->has_temporary &&
        !scratch_note(plan->scratch, path_join(&arena, item->parent->path, work->temporary), 0))
        return failed(work, "bring back", item);
    item->parent->has_temporary = true;
    int folder = scratch_parent(plan->scratch, item->path);
    if (folder < 0 || !write_new(plan, item, folder, work->temporary))
        return failed(work, "bring back", item);
    folder = save_and_recheck(work, item);
    if (folder >= 0 && (renameat(folder, work->temporary, folder, path_name(item->path)) == 0 ||
                        failed(work, "bring back", item)))
        return true;
    const int cause = errno;
    unlinkat(scratch_parent(plan->scratch, item->path), work->temporary, 0);
    errno = cause;
    return false;
}

static bool amend_file(const struct work *work, const struct item *item)
{
    return save_and_recheck(work, item) >= 0 && (((!is_rewritten(item) || write_in_place(work->plan, item)) &&
                                                  write_mode_and_time(work->plan, item)) ||
                                                 failed(work, "restore", item));
}

static bool set_new_mtime(const struct work *work, const struct item *item)
{
    if (!save(work, item, TOUCH_METADATA))
        return false;
    const int folder = scratch_parent(work->plan->scratch, item->path);
    return (folder >= 0 && write_time(folder, path_name(item->path), item->desired)) ||
           failed(work, "restore", item);
}

static bool restore_file(const struct work *work, const struct item *item)
{
    if (item->task == TASK_NONE || item->task == TASK_REMOVE || S_ISDIR(item->desired->mode))
        return true;
    if (item->task == TASK_AMEND)
        return amend_file(work, item);
    if (item->moved)
        return (!item->moves_from || move_back(work, item)) &&
               (item->mtime != MTIME_NEW || set_new_mtime(work, item));
    return item->copy ? rename_to(work, item->copy, item) : make_file(work, item);
}

static bool restore_object(const struct work *work, struct item *item)
{
    return !plan_is_git_object(work->plan, item->path) || restore_file(work, item);
}

static bool restore_other(const struct work *work, struct item *item)
{
    return plan_is_git_object(work->plan, item->path) || restore_file(work, item);
}

static bool remove_rest(const struct work *work, struct item *item)
{
    return item->task != TASK_REMOVE || item->moved || !item->present.mode || remove_present(work, item);
}

static bool close_folder(const struct work *work, struct item *item)
{
    struct restore_scratch *scratch = work->plan->scratch;
    if (!item_ends_as_folder(item) || !(item->widened || is_retimed(item)))
        return true;
    if (!save(work, item, TOUCH_METADATA))
        return false;
    if (item->task != TASK_NONE)
        return write_mode_and_time(work->plan, item) || failed(work, "restore", item);
    const int folder = scratch_parent(scratch, item->path);
    /* Only its owner may set the time of a folder that others may write to, such as /tmp. */
    const bool timed =
        folder >= 0 &&
        (!is_retimed(item) || write_time(folder, path_name(item->path), item->desired) || errno == EPERM);
    return (timed && (!item->widened || scratch_chmod(scratch, item->path, item->present.mode))) ||
           failed(work, "restore", item);
}

/* After a failed step: whether a job got to a rebuildable path first, which stops nothing. */
static bool lost_harmless_race(struct restore_plan *plan, const struct item *item)
{
    return (errno == EEXIST || errno == ENOTEMPTY || errno == ENOENT) && !item->moved && !item->copy &&
           plan_may_skip(plan, item);
}

bool plan_apply(struct restore_plan *plan, struct recorder *recorder, struct error *error)
{
    /* Git's objects come before what refers to them, and nothing goes sooner than it must. */
    static const struct {
        bool (*step)(const struct work *, struct item *);
        bool deepest_first;
    } passes[] = {{clear_the_way, true},  {make_folder, false}, {restore_object, false},
                  {restore_other, false}, {remove_rest, true},  {close_folder, true}};
    const struct work work = work_of(plan, recorder, error);
    const size_t count = plan->items.count;
    PROGRESS_SCOPED progress = {"undoing", .total = count * COUNT_OF(passes)};
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++) {
        scratch_forget_parent(plan->scratch);
        for (size_t i = 0; i < count; i++) {
            struct item *item = plan->items.items[passes[pass].deepest_first ? count - 1 - i : i];
            progress_step(&progress);
            if (!passes[pass].step(&work, item) && !lost_harmless_race(plan, item))
                return false;
        }
    }
    return scratch_drop_notes(plan->scratch, error);
}
