/* Decides each restored file's mtime.
 *
 * make, ninja and cargo rebuild what is newer than their output. So a file whose path has held other contents
 * gets the present time: with its old one, a build of the undone code would count as up to date. The undo
 * notes which old mtime the new one stands for, so that a later undo still recognises the file. */
#include "base/clock.h"
#include "git/layout.h"
#include "undo/restore/plan.h"

#include <errno.h>
#include <stdlib.h>

/* Chains of undos are far shorter. This only bounds a damaged journal's. */
enum { MAX_CHAIN = 10000, STEP_NS = 1000 };

static struct key key_of_time(const struct state *state)
{
    return (struct key){clock_ns_of(state->mtime), state->size};
}

bool plan_read_mtimes(struct restore_plan *plan, struct error *error)
{
    arena_defer(plan->arena, table_release, &plan->new_mtimes);
    VEC_EACH (past, &plan->history.requests) {
        if (past->entry.summary.is_undo && !history_load(&plan->history, past, error))
            return false;
        VEC_EACH (note, &past->entry.notes) {
            if (note->kind != NOTE_MTIME)
                continue;
            VEC_PUSH(plan->arena, &plan->old_mtimes, note->state.ctime);
            table_put(&plan->new_mtimes, key_of_time(&note->state), plan->old_mtimes.count);
        }
    }
    return true;
}

static struct state original_of(const struct restore_plan *plan, const struct state *state)
{
    struct state original = *state;
    uint64_t number;
    for (int links = 0; S_ISREG(state->mode) && links < MAX_CHAIN &&
                        (number = table_get(&plan->new_mtimes, key_of_time(&original)));
         links++)
        original.mtime = plan->old_mtimes.items[number - 1];
    return original;
}

bool plan_states_equal(const struct restore_plan *plan, const struct state *left, const struct state *right)
{
    const struct state one = original_of(plan, left), other = original_of(plan, right);
    return state_equal(&one, &other);
}

bool plan_same_contents(const struct restore_plan *plan, const struct state *left, const struct state *right)
{
    return S_ISREG(left->mode) && S_ISREG(right->mode) && left->size == right->size &&
           time_equal(original_of(plan, left).mtime, original_of(plan, right).mtime);
}

/* A build's output with the present time would pass for newer than its sources. git compares the index's
 * mtime with those of the files that it lists. */
static bool may_get_new_mtime(const struct restore_plan *plan, const struct item *item)
{
    ARENA_SCOPED(arena);
    return (item->task == TASK_MAKE || item->task == TASK_AMEND) && S_ISREG(item->desired->mode) &&
           !item->disposable && !disposable_is_compiled(item->path) &&
           !git_file_of(&arena, plan->journal->view, item->path).name;
}

static bool holds_other_contents(const struct restore_plan *plan, const struct item *item)
{
    return item->present.mode && (!S_ISREG(item->present.mode) || item->present.size != item->desired->size ||
                                  !plan_source_matches(plan, item, item->path));
}

/* The present state is known to hold the desired contents, if anything. */
static bool held_other_contents(const struct restore_plan *plan, const struct item *item,
                                const struct state *state)
{
    return state->mode && !plan_same_contents(plan, state, item->desired) &&
           !plan_same_contents(plan, state, &item->present);
}

static void consult_entry(const struct restore_plan *plan, const struct entry *entry)
{
    VEC_EACH (change, &entry->changes) {
        struct item *item = plan_find(plan, change->path);
        if (!item || item->mtime != MTIME_UNDECIDED ||
            (!entry->summary.running && entry->summary.end_ns < item->version->time_ns))
            continue;
        bool held = held_other_contents(plan, item, &change->after);
        VEC_EACH (version, &change->before)
            held |=
                version->time_ns > item->version->time_ns && held_other_contents(plan, item, &version->state);
        if (held)
            item->mtime = MTIME_NEW;
    }
}

/* An entry that is not loaded is read only for the moment: a night's entries need not fit in memory. */
static bool consult_history(const struct restore_plan *plan, struct error *error)
{
    VEC_EACH (past, &plan->history.requests) {
        ARENA_SCOPED(arena);
        struct entry entry = past->entry;
        if (past->loaded || entry_read(&arena, plan->journal, entry.summary.id, &entry, error))
            consult_entry(plan, &entry);
        else if (errno != ENOENT)
            return false;
    }
    return true;
}

bool plan_decide_mtimes(struct restore_plan *plan, struct error *error)
{
    bool undecided = false;
    VEC_EACH (slot, &plan->items) {
        if (may_get_new_mtime(plan, *slot))
            (*slot)->mtime = holds_other_contents(plan, *slot) ? MTIME_NEW : MTIME_UNDECIDED;
        undecided |= (*slot)->mtime == MTIME_UNDECIDED;
    }
    return !undecided || consult_history(plan, error);
}

static int compare_old_mtimes(const void *left, const void *right)
{
    const struct timespec a = (*(struct item *const *)left)->desired->mtime,
                          b = (*(struct item *const *)right)->desired->mtime;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

/* A filesystem that keeps only seconds, as its ctimes show, may keep only even ones. */
static struct timespec storable_time(uint64_t ns, const struct state *file)
{
    const time_t seconds = (time_t)(ns / NS_PER_SECOND);
    return file->ctime.tv_nsec ? (struct timespec){seconds, (long)(ns % NS_PER_SECOND)}
                               : (struct timespec){(seconds + 2) & ~(time_t)1, 0};
}

/* The new times keep the order of the old, so an output that was stale stays stale. */
bool plan_set_new_mtimes(struct restore_plan *plan, struct recorder *recorder, struct error *error)
{
    ARENA_SCOPED(arena);
    VEC(struct item *) items = {0};
    VEC_EACH (slot, &plan->items)
        if ((*slot)->mtime == MTIME_NEW)
            VEC_PUSH(&arena, &items, *slot);
    if (items.count)
        qsort(items.items, items.count, sizeof *items.items, compare_old_mtimes);
    uint64_t now = clock_epoch_ns() / STEP_NS * STEP_NS;
    struct timespec previous = {0};
    VEC_EACH (slot, &items) {
        struct state *desired = ARENA_NEW(plan->arena, struct state);
        *desired = *(*slot)->desired;
        now += time_equal(desired->mtime, previous) ? 0 : STEP_NS;
        previous = desired->mtime;
        desired->mtime = storable_time(now, desired);
        (*slot)->desired = desired;
        const struct note note = {
            NOTE_MTIME, .path = "", .text = "",
            .state = {S_IFREG, desired->size, .mtime = desired->mtime, .ctime = previous}};
        if (!recorder_note(recorder, &note, error))
            return false;
    }
    return true;
}
