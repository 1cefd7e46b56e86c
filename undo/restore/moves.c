/* What was only renamed is renamed back: that needs no space, and it keeps its inode and other names. */
#include "base/path.h"
#include "base/text.h"
#include "undo/restore/plan.h"

#include <stdlib.h>
#include <string.h>

struct slots {
    VEC_FIELDS(struct item *);
};

static int compare_inodes(const void *left, const void *right)
{
    const struct state *a = &(*(struct item *const *)left)->present;
    const struct state *b = &(*(struct item *const *)right)->present;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* The first item whose path is not before `path`. */
static struct item **lower_bound(const struct restore_plan *plan, const char *path)
{
    size_t low = 0, high = plan->items.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(plan->items.items[middle]->path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return plan->items.items + low;
}

/* All that lies below a folder sorts between its name with a slash and with the next character. */
static struct slots below(const struct restore_plan *plan, const struct item *folder)
{
    ARENA_SCOPED(arena);
    struct item **first = lower_bound(plan, arena_printf(&arena, "%s/", folder->path));
    struct item **end = lower_bound(plan, arena_printf(&arena, "%s%c", folder->path, '/' + 1));
    return (struct slots){.items = first, .count = (size_t)(end - first)};
}

/* Inodes are reused, so the bytes decide. */
static bool is_same(const struct restore_plan *plan, const struct item *from, const struct item *to)
{
    if (from->task != TASK_REMOVE || to->task != TASK_MAKE || from->moved || to->moved || to->present.mode ||
        !to->version || !plan_states_equal(plan, &from->present, to->desired))
        return false;
    if (S_ISDIR(to->desired->mode)) /* A closed one is widened under its present name. */
        return (to->desired->mode & S_IRWXU) == S_IRWXU;
    return !S_ISREG(to->desired->mode) || plan_source_matches(plan, to, from->path);
}

static bool is_same_tree(const struct restore_plan *plan, const struct item *from, const struct item *to)
{
    const struct slots ours = below(plan, from), theirs = below(plan, to);
    if (ours.count != theirs.count || !is_same(plan, from, to))
        return false;
    for (size_t i = 0; i < ours.count; i++) {
        const struct item *one = ours.items[i], *other = theirs.items[i];
        if (!equals(path_below(one->path, from->path), path_below(other->path, to->path)) ||
            !is_same(plan, one, other))
            return false;
    }
    return true;
}

static void mark_moved(const struct restore_plan *plan, struct item *top)
{
    const struct slots inside = below(plan, top);
    top->moved = true;
    VEC_EACH (slot, &inside)
        (*slot)->moved = true;
}

/* Not out of a folder that must first make way, nor between roots, which may be mounts of their own. */
static bool can_move(const struct restore_plan *plan, const struct item *from, const struct item *to)
{
    for (const struct item *above = from->parent; above; above = above->parent)
        if (above->task == TASK_MAKE)
            return false;
    return journal_root_of(plan->journal, from->path) == journal_root_of(plan->journal, to->path) &&
           item_lasting_parent(to)->present.device == from->present.device;
}

void plan_find_moves(struct restore_plan *plan)
{
    ARENA_SCOPED(arena);
    struct slots leaving = {0};
    VEC_EACH (slot, &plan->items)
        if ((*slot)->task == TASK_REMOVE)
            VEC_PUSH(&arena, &leaving, *slot);
    if (leaving.count == 0)
        return;
    qsort(leaving.items, leaving.count, sizeof *leaving.items, compare_inodes);
    VEC_EACH (slot, &plan->items) {
        struct item *to = *slot;
        if (to->task != TASK_MAKE || to->moved)
            continue;
        const struct item *key = &(struct item){.present = *to->desired};
        struct item **from = bsearch(&key, leaving.items, leaving.count, sizeof key, compare_inodes);
        if (from && can_move(plan, *from, to) && is_same_tree(plan, *from, to)) {
            to->moves_from = *from;
            mark_moved(plan, *from);
            mark_moved(plan, to);
        }
    }
}
