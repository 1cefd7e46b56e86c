/* Compares the journal with the files as they are now, and decides the task and conflict of each item. */
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "undo/restore/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const struct state ABSENT = {0};
static const struct state NEW_FOLDER = {.mode = S_IFDIR | 0755, .mtime.tv_nsec = UTIME_OMIT};

static const char NOT_COVERED[] = "lies outside the workspace and the write grants: give its --write again";

/* A path below a symlink counts as absent. */
static bool read_present(struct restore_plan *plan, struct item *item, struct error *error)
{
    if (!journal_root_of(plan->journal, item->path) || (item->parent && !S_ISDIR(item->parent->present.mode)))
        return true;
    const int parent = scratch_parent(plan->scratch, item->path);
    if (parent < 0 || !state_read(plan->arena, parent, path_name(item->path), &item->present))
        return errno == ENOENT || plan_fail(plan, "look at", item->path, error);
    const mode_t mode = item->present.mode;
    return !S_ISDIR(mode) || !scratch_is_closed(item->path, mode, X_OK) ||
           scratch_widen(plan->scratch, item->path, mode) || plan_fail(plan, "look into", item->path, error);
}

static bool changed_only_mtime(const struct item *item)
{
    return S_ISDIR(item->version->state.mode) && state_equal(&item->version->state, item->after);
}

/* The states that a task passes through: a name between two types, and a file that is amended. */
static bool is_halfway(const struct item *item)
{
    const struct state *present = &item->present, *desired = &item->version->state;
    if (!present->mode)
        return item->after->mode && S_ISDIR(desired->mode) != S_ISDIR(item->after->mode);
    return S_ISREG(present->mode) && (present->links > 1 || !item->parent || present->size == desired->size);
}

/* Whether an undo that did not finish left it so. */
static bool was_left_halfway(const struct restore_plan *plan, const struct item *item)
{
    const struct state *left = item->after;
    VEC_EACH (past, &plan->history.requests) {
        const struct change *change =
            past > item->past && past_is_partial_undo(past) ? past_change(past, item->path) : NULL;
        if (change && (state_equal(&change->before.items[0].state, left) || left != item->after) &&
            (!change->after.mode || state_same_inode(&change->before.items[0].state, &change->after)))
            left = &change->after;
    }
    return is_halfway(item) && plan_states_equal(plan, left, &item->present);
}

static const char *how_it_changed(const struct item *item)
{
    if (!item->present.mode)
        return "was deleted since";
    if (!item->after->mode)
        return "was made again since";
    return (item->present.mode ^ item->after->mode) & S_IFMT ? "was replaced since" : "was changed since";
}

static enum restore_task task_for(const struct item *item)
{
    const struct state *present = &item->present, *desired = item->desired;
    if (!desired->mode)
        return TASK_REMOVE;
    if (S_ISDIR(desired->mode) && S_ISDIR(present->mode))
        return TASK_AMEND;
    if (!S_ISREG(desired->mode) || !S_ISREG(present->mode))
        return TASK_MAKE;
    const bool linked = desired->links > 1 && present->links > 1 && state_same_inode(desired, present);
    return item->keeps_contents || linked || !item->parent ? TASK_AMEND : TASK_MAKE;
}

/* Equal states can hide other bytes: after a write through mmap, or touch -r. */
static bool is_as_wanted(const struct restore_plan *plan, const struct item *item)
{
    if (!plan_states_equal(plan, &item->present, item->desired))
        return false;
    if (!S_ISREG(item->desired->mode))
        return true;
    return item->source ? plan_source_matches(plan, item, item->path)
                        : item->desired->size == 0 || !state_equal(item->desired, item->after);
}

static void give_up_contents(struct item *item)
{
    if (item->disposable) {
        item->expired = true;
        item->task = TASK_NONE;
        item->desired = NULL;
    } else if (item->version->contents == CONTENTS_LIVE) {
        item_give_up(item, "was changed since, and the request needed no copy of its old contents");
    } else {
        item_give_up(item, "its old contents were not saved");
    }
}

/* git gives an object or a pack the present time whenever it would have written the same again. */
static bool is_freshened_object(const struct restore_plan *plan, const struct item *item)
{
    const struct state *old = &item->version->state, *present = &item->present;
    return S_ISREG(old->mode) && old->mode == present->mode && old->size == present->size &&
           matches_extended("*/objects/@([0-9a-f][0-9a-f]/*|pack/*-*.pack)", item->path, 0) &&
           plan_is_git_object(plan, item->path) && state_same_inode(old, present) &&
           !state_equal(item->after, present);
}

static bool decide_chosen(struct restore_plan *plan, struct item *item, struct error *error)
{
    const struct state *desired = item->desired = &item->version->state;
    const bool needs_source = S_ISREG(desired->mode) && desired->size > 0;
    if (is_freshened_object(plan, item))
        return true;
    if (needs_source && !plan_find_source(plan, item, error))
        return false;
    if (is_as_wanted(plan, item) ||
        (changed_only_mtime(item) && (!item->present.mode || S_ISDIR(item->present.mode))))
        return true;
    item->task = task_for(item);
    if (!item_is_as_left(plan, item, &item->present, item->path) && !was_left_halfway(plan, item))
        item_conflict(item, how_it_changed(item));
    if (needs_source && !item->source)
        give_up_contents(item);
    else if (S_ISCHR(desired->mode) || S_ISBLK(desired->mode))
        item_give_up(item, "was a device, which cannot be made again");
    return true;
}

static bool is_folder_to_remove(const struct item *folder)
{
    return folder && folder->task != TASK_NONE && S_ISDIR(folder->present.mode) &&
           !S_ISDIR(folder->desired->mode);
}

/* Whether, though it has a version, the folder above it was not there before the chosen requests. */
static bool has_no_place(const struct item *item)
{
    const struct item *parent = item->parent;
    return parent && parent->desired && !S_ISDIR(parent->desired->mode);
}

static void decide_unrecorded(const struct restore_plan *plan, struct item *item)
{
    item->desired = &ABSENT;
    /* Someone else put it there, or it came with a folder that was walked only after it had left. */
    if (item->chosen && !item->present.mode && !item->after->mode && !plan_is_git_object(plan, item->path))
        item_give_up(item, "was taken from a folder that has to go, so it has no place to come back to");
    if (!item->present.mode || !is_folder_to_remove(item->parent))
        return;
    item->task = TASK_REMOVE;
    if (!item->parent->conflict && !plan_is_git_object(plan, item->path))
        item_conflict(item, "was put since into a folder that has to go");
    else if (!plan_is_git_object(plan, item->path))
        item_conflict(item, "lies in a folder that has to go");
}

static bool add_children(struct restore_plan *plan, const struct item *folder, struct error *error)
{
    struct strings names = {0};
    if (!folder_list_fd(plan->arena, scratch_open_file(plan->scratch, folder->path, O_RDONLY | O_DIRECTORY),
                        &names))
        return plan_fail(plan, "list", folder->path, error);
    VEC_EACH (name, &names)
        plan_item(plan, path_join(plan->arena, folder->path, *name));
    return true;
}

/* A watcher or a dev server rewrites its caches all the time, and that must not block the rest. */
static void skip_if_rebuildable(struct restore_plan *plan, struct item *item)
{
    if (!item->conflict || (item->task == TASK_NONE && !item->stuck) ||
        (plan->options->force && !item->stuck && !item->incidental) || !plan_may_skip(plan, item))
        return;
    item->skipped = !item->incidental;
    item->stuck = false;
    item->task = TASK_NONE;
    item->conflict = NULL;
    item->desired = NULL;
}

static bool decide(struct restore_plan *plan, struct item *item, struct error *error)
{
    if (!journal_root_of(plan->journal, item->path)) {
        if (item->chosen && !changed_only_mtime(item))
            item_give_up(item, NOT_COVERED);
        return true;
    }
    if (has_no_place(item) && (!item->chosen || item->version->state.mode))
        decide_unrecorded(plan, item);
    else if (item->chosen && !decide_chosen(plan, item, error))
        return false;
    if (item->task == TASK_REMOVE && !S_ISDIR(item->present.mode) && plan_is_git_object(plan, item->path))
        item->task = TASK_NONE;
    if (!item->parent && (item->task == TASK_REMOVE || item->task == TASK_MAKE))
        item_give_up(item, "is a root of what the journal covers, and is not made or removed");
    if (item->conflict && plan_is_git_residue(plan, item))
        item->conflict = NULL;
    skip_if_rebuildable(plan, item);
    /* An unrecorded folder is one conflict. Its contents are listed only if they are to be saved. */
    const bool worth_listing = item->chosen || !item->conflict || plan->options->force;
    return !is_folder_to_remove(item) || !worth_listing || add_children(plan, item, error);
}

/* For something that comes back into a folder that is not there, and was not chosen. */
static void require_folder(struct item *folder)
{
    const bool known = folder->version && S_ISDIR(folder->version->state.mode);
    if (!folder->parent) {
        item_give_up(folder, "is no folder any more");
        return;
    }
    if (!known || !state_equal(&folder->present, folder->after))
        item_conflict(folder, folder->present.mode ? "is no folder any more" : "was deleted since");
    folder->desired = known ? &folder->version->state : &NEW_FOLDER;
    folder->task = TASK_MAKE;
}

static void settle_parent(const struct item *item)
{
    struct item *parent = item->parent;
    if (item->task == TASK_MAKE && !item_ends_as_folder(parent) && !parent->stuck)
        require_folder(parent);
    if (item->task != TASK_NONE || !item->present.mode || !is_folder_to_remove(parent))
        return;
    if (parent->task == TASK_REMOVE)
        parent->task = TASK_NONE;
    else
        item_give_up(parent, "is a folder that holds something that stays");
}

bool plan_check(struct restore_plan *plan, struct error *error)
{
    /* Every closed folder is opened before any source is sought. Deciding adds items. */
    const size_t known = plan->items.count;
    for (size_t i = 0; i < known; i++)
        if (!read_present(plan, plan->items.items[i], error))
            return false;
    for (size_t i = 0; i < plan->items.count; i++)
        if ((i >= known && !read_present(plan, plan->items.items[i], error)) ||
            !decide(plan, plan->items.items[i], error))
            return false;
    plan_sort(plan);
    for (size_t left = plan->items.count; left > 0; left--)
        if (plan->items.items[left - 1]->parent)
            settle_parent(plan->items.items[left - 1]);
    VEC_EACH (slot, &plan->items) {
        struct item *item = *slot;
        if (item->task == TASK_MAKE && !item_ends_as_folder(item->parent))
            item_give_up(item, "its folder cannot be brought back");
        skip_if_rebuildable(plan, item);
        if (item->task == TASK_NONE && !item->stuck)
            item->conflict = NULL;
    }
    return true;
}

enum { BLOCK_BYTES = 4096, MEGABYTE = 1 << 20 };

struct need {
    struct item *folder; /* One on the filesystem. */
    uint64_t bytes;
};

struct needs {
    VEC_FIELDS(struct need);
};

static uint64_t bytes_needed(const struct item *item)
{
    if (item->task == TASK_NONE || item->task == TASK_REMOVE || item->moved || item->keeps_contents)
        return 0;
    return howmany(item->desired->size, BLOCK_BYTES) * BLOCK_BYTES;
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
bool plan_check_space(struct restore_plan *plan, struct error *error)
{
    struct needs needs = {0};
    VEC_EACH (slot, &plan->items) {
        const uint64_t bytes = bytes_needed(*slot);
        struct item *lasting = item_lasting_parent(*slot);
        if (bytes > 0)
            add_need(plan->arena, &needs, lasting ? lasting : *slot, bytes);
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
