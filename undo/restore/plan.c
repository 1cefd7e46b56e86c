/* The plan's items, and the version that each goes back to. */
#include "undo/restore/plan.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "git/query.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* A call that was let through this long ago and has changed nothing is taken for done. */
enum { CALL_NS = 20 * NS_PER_MS };

/* A prompt's or an editor's `git status` rewrites the index all the time, and changes nothing by it. */
bool item_is_as_left(const struct restore_plan *plan, const struct item *item, const struct state *state,
                     const char *file)
{
    const struct change *change = item->last_change;
    if (plan_states_equal(plan, state, item->after))
        return true;
    if (!change || !file || !S_ISREG(state->mode))
        return false;
    const struct view *view = plan->journal->view;
    const uint64_t digest = change->index_copy && access(change->index_copy, R_OK) == 0
                                ? git_index_digest(view, change->index_copy)
                                : change->index_digest;
    return digest && git_index_digest(view, file) == digest;
}

void item_conflict(struct item *item, const char *why)
{
    if (!item->conflict)
        item->conflict = why;
}

void item_give_up(struct item *item, const char *why)
{
    item->conflict = why;
    item->stuck = true;
    item->task = TASK_NONE;
    item->desired = NULL;
}

bool item_ends_as_folder(const struct item *item)
{
    return S_ISDIR(item->task == TASK_NONE ? item->present.mode : item->desired->mode);
}

struct item *item_lasting_parent(const struct item *item)
{
    struct item *above = item->parent;
    while (above && !(S_ISDIR(above->present.mode) && item_ends_as_folder(above)))
        above = above->parent;
    return above;
}

bool plan_may_skip(struct restore_plan *plan, const struct item *item)
{
    const mode_t old = item->version ? item->version->state.mode : 0;
    if (item->disposable || item->incidental)
        return true;
    if (old && !S_ISDIR(old))
        return false;
    return disposable_test(&plan->disposable, item->path, old ? old : item->present.mode,
                           item->present.ctime) >= DISPOSABLE_OUTPUT;
}

bool plan_fail(const struct restore_plan *plan, const char *verb, const char *path, struct error *error)
{
    const int cause = errno;
    const char *shown = quote_visible(plan->arena, path);
    errno = cause;
    return fail_errno(error, "cannot %s %s", verb, shown);
}

struct item *plan_find(const struct restore_plan *plan, const char *path)
{
    const uint64_t number = table_get(&plan->by_path, key_of_string(path));
    return number ? plan->added.items[number - 1] : NULL;
}

/* The git folder that has `path` among its objects, or NULL. By name, since the folder may be half restored.
 */
static const char *git_dir_of_object(struct arena *arena, const struct view *view, const char *path)
{
    for (const char *at = path; (at = strstr(at, "/objects/")); at++) {
        const char *folder = arena_copy(arena, path, (size_t)(at - path));
        if ((view->git_common_dir && equals(folder, view->git_common_dir)) || ends_with(folder, "/.git") ||
            (matches_extended("*/.git/*modules/*", folder, 0) &&
             matches_extended("/objects/@([0-9a-f][0-9a-f]|pack|info)?(/*)", at, 0)))
            return folder;
    }
    return NULL;
}

bool plan_is_git_object(const struct restore_plan *plan, const char *path)
{
    ARENA_SCOPED(arena);
    const char *git = git_dir_of_object(&arena, plan->journal->view, path);
    const struct item *repository = git ? plan_find(plan, git) : NULL;
    return git && (!repository || repository->task == TASK_NONE || item_ends_as_folder(repository));
}

static int compare_slots(const void *left, const void *right)
{
    return strcmp((*(struct item *const *)left)->path, (*(struct item *const *)right)->path);
}

void plan_sort(struct restore_plan *plan)
{
    if (plan->items.count > 0)
        qsort(plan->items.items, plan->items.count, sizeof *plan->items.items, compare_slots);
}

static struct item *parent_item(struct restore_plan *plan, const char *path)
{
    ARENA_SCOPED(arena);
    const char *above = path_parent(&arena, path);
    if (strcmp(above, path) == 0 || !journal_root_of(plan->journal, above))
        return NULL;
    struct item *parent = plan_find(plan, above);
    return parent ? parent : plan_item(plan, arena_string(plan->arena, above));
}

struct item *plan_item(struct restore_plan *plan, const char *path)
{
    struct item *item = plan_find(plan, path);
    if (item)
        return item;
    item = ARENA_NEW(plan->arena, struct item);
    item->path = path;
    item->parent = parent_item(plan, path);
    VEC_PUSH(plan->arena, &plan->added, item);
    table_put(&plan->by_path, key_of_string(path), plan->added.count);
    VEC_PUSH(plan->arena, &plan->items, item);
    return item;
}

static const struct saved_version *last_version(const struct change *change)
{
    return &change->before.items[change->before.count - 1];
}

/* A folder whose names alone changed belongs to no request. */
static const struct change *own_change(const struct past *past, const char *path)
{
    const struct change *change = past_change(past, path);
    if (!change || !S_ISDIR(change->before.items[0].state.mode))
        return change;
    const struct state *end = past->entry.summary.running ? &last_version(change)->state : &change->after;
    return state_equal(&change->before.items[0].state, end) ? NULL : change;
}

static const struct change *foreign_change(const struct past *past, const char *path)
{
    return past->chosen || past_is_partial_undo(past) ? NULL : own_change(past, path);
}

/* When the request stopped changing the path. */
static uint64_t end_of(const struct past *past, const struct change *change)
{
    if (change->sealed_ns)
        return change->sealed_ns;
    return past->entry.summary.running ? UINT64_MAX : past->entry.summary.end_ns;
}

/* Whether a chosen request left the path as `version` found it. */
static bool follows_chosen(const struct restore_plan *plan, const char *path,
                           const struct saved_version *version)
{
    VEC_EACH (past, &plan->history.requests) {
        const struct change *change = past->chosen ? past_change(past, path) : NULL;
        if (change && change->before.items[0].time_ns < version->time_ns && version != last_version(change) &&
            plan_states_equal(plan, &change->after, &version->state))
            return true;
    }
    return false;
}

/* When someone else last changed the path before the chosen requests last did. */
static uint64_t last_break(const struct restore_plan *plan, const char *path)
{
    uint64_t newest = 0, broken = 0;
    VEC_EACH (past, &plan->history.requests) {
        const struct change *change = past->chosen ? past_change(past, path) : NULL;
        if (!change)
            continue;
        newest = MAX(newest, last_version(change)->time_ns);
        VEC_EACH (version, &change->before)
            if (version->resumed && !follows_chosen(plan, path, version))
                broken = MAX(broken, version->time_ns);
    }
    VEC_EACH (past, &plan->history.requests) {
        const struct change *change = foreign_change(past, path);
        for (size_t i = 0; change && i < change->before.count; i++)
            if (change->before.items[i].time_ns < newest)
                broken = MAX(broken, change->before.items[i].time_ns);
    }
    return broken;
}

/* What one chosen request did to a path, from its first version after the last break. */
struct change_span {
    const struct past *past;
    const struct change *change;
    const struct saved_version *version;
};

static int compare_spans(const void *left, const void *right)
{
    const uint64_t a = ((const struct change_span *)left)->version->time_ns,
                   b = ((const struct change_span *)right)->version->time_ns;
    return (a > b) - (a < b);
}

/* By time, since a job may come to a path after requests with higher ids. */
static size_t list_spans(struct arena *arena, const struct restore_plan *plan, const char *path,
                         struct change_span **spans)
{
    const uint64_t broken = last_break(plan, path);
    VEC(struct change_span) list = {0};
    VEC_EACH (past, &plan->history.requests) {
        const struct change *change = past->chosen ? past_change(past, path) : NULL;
        if (!change || last_version(change)->time_ns < broken)
            continue;
        const struct saved_version *version = change->before.items;
        while (version->time_ns < broken)
            version++;
        VEC_PUSH(arena, &list, (struct change_span){past, change, version});
    }
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare_spans);
    *spans = list.items;
    return list.count;
}

/* Takes the earliest version of the last unbroken run. Gives the time at which that run ended, or 0 if no
 * chosen request changed the path. */
static uint64_t pick_version(const struct restore_plan *plan, struct item *item)
{
    ARENA_SCOPED(arena);
    struct change_span *spans;
    const size_t count = list_spans(&arena, plan, item->path, &spans);
    const struct past *last = NULL;
    uint64_t end_ns = 0;
    for (const struct change_span *span = spans; count && span < spans + count; span++) {
        const struct saved_version *version = span->version;
        if (!last) {
            item->version = version;
            item->past = span->past;
            item->disposable = span->change->disposable;
        } else if (end_ns <= version->time_ns &&
                   !item_is_as_left(plan, item, &version->state,
                                    version->contents == CONTENTS_SAVED ? version->source : NULL)) {
            item_conflict(item, arena_printf(plan->arena, "was changed between requests %s and %s",
                                             last->entry.summary.id, span->past->entry.summary.id));
        }
        if (end_of(span->past, span->change) >= end_ns) {
            last = span->past;
            end_ns = end_of(last, span->change);
            item->after = &span->change->after;
            item->last_change = span->change;
        }
        if (version->shared && S_ISDIR(version->state.mode))
            item_give_up(item, "another request moved it back at the same time");
        else if (version->shared)
            item_conflict(item, "another process had it open for writing");
        else if (version->is_late && !version->state.mode)
            item_give_up(item, "someone else took it just after its folder was renamed");
        else if (version->is_late)
            item_conflict(item, "someone else changed it just after its folder was renamed");
    }
    return end_ns;
}

/* Whether another request's change was complete when the item's version was saved. Its last call had taken
 * effect, it had no fd to write through, and any further call would have saved a version of its own. */
static bool was_complete(const struct change *change, const struct item *item)
{
    const struct saved_version *last = last_version(change);
    return last->time_ns < item->past->entry.summary.start_ns && !item->version->shared &&
           (!state_equal(&last->state, &item->version->state) ||
            last->time_ns + CALL_NS < item->version->time_ns);
}

/* A request that came wholly later is no overlap: its change shows in the present state, unless undone. */
static void check_overlap(const struct restore_plan *plan, struct item *item, uint64_t end_ns)
{
    VEC_EACH (past, &plan->history.requests) {
        const struct entry_summary *other = &past->entry.summary;
        const struct change *change = foreign_change(past, item->path);
        if (!change || was_complete(change, item))
            continue;
        if (other->running && !change->sealed_ns)
            item_conflict(item, arena_printf(plan->arena, "request %s is still working on it", other->id));
        else if (change->before.items[0].time_ns < end_ns && end_of(past, change) > item->version->time_ns)
            item_conflict(item,
                          arena_printf(plan->arena, "request %s changed it at the same time", other->id));
    }
}

/* Whether the request changed the file under another of its names, by `end_ns`. Timestamps lag by a tick. */
static bool changed_other_link(const struct past *past, const struct state *file, uint64_t end_ns)
{
    if (S_ISDIR(file->mode) || !file->mode ||
        ((uint64_t)file->ctime.tv_sec + 2) * NS_PER_SECOND < past->entry.summary.start_ns)
        return false;
    VEC_EACH (change, &past->entry.changes)
        VEC_EACH (version, &change->before)
            if (version->time_ns <= end_ns && state_same_inode(&version->state, file))
                return true;
    return false;
}

/* Each recorder orders only its own request's calls, so where two raced, neither's version is sure. */
static void check_race(const struct restore_plan *plan, struct item *item)
{
    const struct entry_summary *own = &item->past->entry.summary;
    const uint64_t end_ns = end_of(item->past, past_change(item->past, item->path));
    VEC_EACH (past, &plan->history.requests) {
        const struct entry_summary *other = &past->entry.summary;
        const bool overlaps = past->chosen && past != item->past && other->start_ns < own->end_ns &&
                              other->end_ns > own->start_ns;
        const struct change *change = overlaps ? own_change(past, item->path) : NULL;
        const bool took_turns = change && change->before.items[0].time_ns > end_ns;
        if (overlaps && !took_turns && (change || changed_other_link(past, &item->version->state, end_ns)))
            item_conflict(item, arena_printf(plan->arena, "requests %s and %s changed it at the same time",
                                             own->id, other->id));
    }
}

bool plan_is_chosen(const struct restore_plan *plan, const char *path)
{
    return plan->options->paths.count == 0 || path_within_any(path, &plan->options->paths);
}

void plan_gather(struct restore_plan *plan)
{
    arena_defer(plan->arena, table_release, &plan->by_path);
    plan->disposable = (struct disposable){.config = plan->journal->config, .view = plan->journal->view};
    arena_defer(plan->arena, disposable_release, &plan->disposable);
    VEC_EACH (past, &plan->history.requests) {
        if (!past->chosen)
            continue;
        VEC_EACH (change, &past->entry.changes)
            if (plan_is_chosen(plan, change->path))
                plan_item(plan, change->path)->chosen = true;
    }
    VEC_EACH (slot, &plan->items) {
        const uint64_t end_ns = pick_version(plan, *slot);
        if (!end_ns)
            continue;
        check_overlap(plan, *slot, end_ns);
        check_race(plan, *slot);
    }
    plan_sort(plan);
}
