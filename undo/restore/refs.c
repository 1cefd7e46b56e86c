/* Takes back what requests did to git's refs, through git. The files that store refs are shared: packed-refs
 * holds every branch, and `git gc` moves refs between files. So their old bytes come back only with a whole
 * repository, or for an entry that does not know its refs, such as one whose recorder was killed. */
#include "undo/journal/refs.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "git/layout.h"
#include "undo/restore/plan.h"

#include <unistd.h>

struct repository {
    struct git_ref_reader present;
    bool stays;   /* The chosen requests neither made nor removed it. */
    bool by_refs; /* Otherwise by its files. */
    VEC(struct ref_move) moves;
    struct strings packs; /* Of the journal, with commits that git may have pruned. */
    struct table by_name; /* Counts in `moves`, from 1. */
};

static const char *common_dir(const struct repository *repository)
{
    return git_common_dir_of(repository->present.view, repository->present.git_dir);
}

static const char *path_of(struct arena *arena, const struct repository *repository, const char *name)
{
    return git_file_path(arena, repository->present.view, repository->present.git_dir, name);
}

static bool stores_refs(const struct git_file *file)
{
    return !file->is_lock && (file->kind == GIT_FILE_REF || file->kind == GIT_FILE_REF_TABLE);
}

static bool knows_its_refs(const struct restore_plan *plan, const struct past *past, const char *git_dir)
{
    if (refs_head_after(&past->entry, git_dir))
        return true;
    VEC_EACH (change, &past->entry.changes) {
        ARENA_SCOPED(arena);
        const struct git_file file = git_file_of(&arena, plan->journal->view, change->path);
        if (stores_refs(&file) && equals(file.git_dir, git_dir) &&
            (S_ISREG(change->after.mode) || S_ISREG(change->before.items[0].state.mode)))
            return false;
    }
    return true;
}

static struct repository *repository_of(struct restore_plan *plan, const char *git_dir)
{
    VEC_EACH (slot, &plan->repositories)
        if (equals((*slot)->present.git_dir, git_dir))
            return *slot;
    struct repository *repository = ARENA_NEW(plan->arena, struct repository);
    arena_defer(plan->arena, table_release, &repository->by_name);
    repository->present =
        git_ref_reader_of(plan->arena, plan->journal->view, arena_string(plan->arena, git_dir));
    const struct item *item = plan_find(plan, git_dir);
    repository->stays =
        !item || !item->version || (S_ISDIR(item->version->state.mode) && S_ISDIR(item->after->mode));
    git_ref_reader_load(&repository->present);
    repository->by_refs = repository->stays && !repository->present.failed;
    VEC_EACH (past, &plan->history.requests)
        repository->by_refs = repository->by_refs && (!past->chosen || knows_its_refs(plan, past, git_dir));
    VEC_PUSH(plan->arena, &plan->repositories, repository);
    return repository;
}

/* A reflog that only grew is left: git adds the undo to it. One that lost entries gets them back. */
static bool is_left_to_git(const struct item *item, const struct git_file *file)
{
    if (file->kind != GIT_FILE_REFLOG || file->is_lock)
        return stores_refs(file);
    const struct state *before = &item->version->state;
    const bool shrank =
        before->mode && (!item->after->mode || (S_ISREG(before->mode) && item->after->size < before->size));
    return !shrank || equals(file->name, "logs/" GIT_STASH);
}

static void sort_out_file(struct restore_plan *plan, struct item *item)
{
    ARENA_SCOPED(arena);
    const struct git_file file = git_file_of(&arena, plan->journal->view, item->path);
    if (file.kind == GIT_FILE_OTHER)
        return;
    const struct repository *repository = repository_of(plan, file.git_dir);
    if (repository->by_refs && item->chosen && item->version && is_left_to_git(item, &file))
        *item = (struct item){item->path, .parent = item->parent};
    item->incidental = repository->stays && !equals(file.name, "logs/" GIT_STASH) &&
                       (file.kind == GIT_FILE_REFLOG || file.kind == GIT_FILE_CACHE);
}

static struct ref_move *move_of(struct arena *arena, struct repository *repository, const char *name)
{
    const struct key key = key_of_string(name);
    if (!table_get(&repository->by_name, key)) {
        const struct git_ref *ref = git_refs_find(&repository->present.refs, name);
        const char *value = ref ? ref->value : NULL;
        VEC_PUSH(arena, &repository->moves,
                 (struct ref_move){name, path_of(arena, repository, name), .from = value, .to = value});
        table_put(&repository->by_name, key, repository->moves.count);
    }
    return &repository->moves.items[table_get(&repository->by_name, key) - 1];
}

static struct strings stashes_of(struct arena *arena, const char *value)
{
    return strings_split(arena, value ? value : "", "\n");
}

/* All worktrees push onto one list, so a request's own stashes are picked out of it. */
static const char *without_stash_change(struct arena *arena, const char *value,
                                        const struct ref_change *change)
{
    if (git_ref_values_equal(value, change->after))
        return change->before;
    const struct strings now = stashes_of(arena, value), before = stashes_of(arena, change->before),
                         after = stashes_of(arena, change->after);
    struct strings kept = {0};
    VEC_EACH (stash, &now)
        if (strings_contain(&before, *stash) || !strings_contain(&after, *stash))
            strings_add(arena, &kept, *stash);
    VEC_EACH (stash, &before)
        if (!strings_contain(&after, *stash) && !strings_contain(&now, *stash))
            strings_add(arena, &kept, *stash);
    return kept.count ? strings_join(arena, &kept, "\n") : NULL;
}

static void take_back(struct restore_plan *plan, const struct ref_change *change)
{
    struct repository *repository = repository_of(plan, change->git_dir);
    if (!repository->by_refs)
        return;
    struct ref_move *move = move_of(plan->arena, repository, change->name);
    if (equals(change->name, GIT_STASH)) {
        move->to = without_stash_change(plan->arena, move->to, change);
        return;
    }
    if (!git_ref_values_equal(move->to, change->after) && !git_ref_values_equal(move->to, change->before)) {
        if (git_ref_is_fetched(change->name))
            return;
        move->conflict = !move->to       ? "was deleted since"
                         : change->after ? "was moved since"
                                         : "was made again since";
    }
    move->to = change->before;
}

/* Whether the request worked in the worktree that has `branch`, as `git -C` does. */
static bool worked_on(struct arena *arena, const struct past *past, const struct repository *repository,
                      const char *branch)
{
    const char *position = arena_printf(arena, GIT_SYMBOLIC "%s ", branch);
    const char *worktrees = path_join(arena, common_dir(repository), "worktrees");
    VEC_EACH (note, &past->entry.notes)
        if (note->kind == NOTE_HEAD && path_within(note->path, worktrees) &&
            starts_with(note->text, position))
            return true;
    return false;
}

/* A worktree within the workspace counts as its own where the request that moved the branch did so from
 * there. */
static bool is_own_worktree(const struct restore_plan *plan, const struct repository *repository,
                            const struct git_ref *ref)
{
    VEC_EACH (past, &plan->history.requests) {
        ARENA_SCOPED(arena);
        if (!past->chosen || !worked_on(&arena, past, repository, ref->name))
            continue;
        const struct ref_changes changes = refs_changed_in(&arena, &past->entry);
        VEC_EACH (change, &changes)
            if (equals(change->name, ref->name))
                return path_within(ref->worktree, plan->journal->view->workspace);
    }
    return false;
}

static void give_up(struct ref_move *move, const char *why)
{
    move->conflict = why;
    move->stuck = true;
}

static void spare_other_worktrees(const struct restore_plan *plan, const struct repository *repository,
                                  struct ref_move *move)
{
    const char *branch = equals(move->name, "HEAD") ? git_ref_target(move->to) : move->name;
    const struct git_ref *ref = branch ? git_refs_find(&repository->present.refs, branch) : NULL;
    if (!ref || !ref->worktree)
        return;
    /* The worktree that the request added goes too. */
    const struct item *folder = plan_find(plan, ref->worktree);
    const bool goes = folder && folder->chosen && folder->version && !folder->version->state.mode;
    if (move->conflict || !(goes || is_own_worktree(plan, repository, ref)))
        give_up(move,
                arena_printf(plan->arena, "the worktree %s has %s checked out",
                             quote_word(plan->arena, ref->worktree), quote_visible(plan->arena, branch)));
}

static struct git_refs desired_refs(struct arena *arena, const struct repository *repository)
{
    struct git_refs refs = {0};
    VEC_EACH (move, &repository->moves)
        if (!move->stuck)
            VEC_PUSH(arena, &refs, (struct git_ref){.name = move->name, .value = move->to});
    return refs;
}

static void add_packs(const struct restore_plan *plan, const struct past *past, struct repository *repository)
{
    const char *folder = journal_entry_folder(plan->arena, plan->journal, past->entry.summary.id);
    VEC_EACH (note, &past->entry.notes)
        if (note->kind == NOTE_PACK && equals(note->path, repository->present.git_dir) &&
            !strchr(note->text, '/'))
            strings_add(plan->arena, &repository->packs, path_join(plan->arena, folder, note->text));
}

/* `git gc` may have pruned a deleted branch's commits since. The journal has the packs that it made of
 * deleted refs, and the files that a request removed, and bringing back an object harms nothing. `*found` is
 * false if it has none. */
static bool add_pruned_objects(struct restore_plan *plan, struct repository *repository, bool *found,
                               struct error *error)
{
    const char *objects = path_join(plan->arena, common_dir(repository), "objects");
    VEC_EACH (past, &plan->history.requests) {
        if (past < plan->history.first || past->entry.summary.running)
            continue;
        if (!history_load(&plan->history, past, error))
            return false;
        add_packs(plan, past, repository);
        *found |= repository->packs.count > 0;
        VEC_EACH (change, &past->entry.changes) {
            const char *name = path_below(change->path, objects);
            if (!name || change->after.mode || !change->before.items[0].state.mode ||
                !matches_extended("@([0-9a-f][0-9a-f]?(/+([0-9a-f]))|pack/pack-*.@(pack|idx))", name, 0) ||
                access(change->path, F_OK) == 0)
                continue;
            struct item *item = plan_item(plan, change->path);
            *item = (struct item){item->path, item->parent,   change->before.items,
                                  past,       &change->after, .chosen = true};
            *found = true;
        }
    }
    return true;
}

static bool settle_moves(struct restore_plan *plan, struct repository *repository, struct error *error)
{
    size_t kept = 0;
    VEC_EACH (move, &repository->moves) {
        if (git_ref_values_equal(move->from, move->to) || !plan_is_chosen(plan, move->path))
            continue;
        spare_other_worktrees(plan, repository, move);
        repository->moves.items[kept++] = *move;
    }
    repository->moves.count = kept;
    const struct git_refs desired = desired_refs(plan->arena, repository);
    bool found = git_refs_are_complete(&repository->present, &desired);
    if (!found && !add_pruned_objects(plan, repository, &found, error))
        return false;
    VEC_EACH (move, &repository->moves) {
        struct git_ref one = {.name = move->name, .value = move->to};
        if (!found && !git_refs_are_complete(&repository->present, &(struct git_refs){&one, 1, 1}))
            give_up(move, "git has pruned its commits");
        VEC_PUSH(plan->arena, &plan->ref_moves, *move);
    }
    return true;
}

bool plan_gather_refs(struct restore_plan *plan, struct error *error)
{
    VEC_EACH (slot, &plan->items)
        sort_out_file(plan, *slot);
    for (size_t left = plan->history.requests.count; left > 0; left--) {
        const struct past *past = &plan->history.requests.items[left - 1];
        const struct ref_changes changes =
            past->chosen ? refs_changed_in(plan->arena, &past->entry) : (struct ref_changes){0};
        VEC_EACH (change, &changes)
            if (journal_root_of(plan->journal, change->git_dir))
                take_back(plan, change);
    }
    VEC_EACH (slot, &plan->repositories)
        if (!settle_moves(plan, *slot, error))
            return false;
    plan_sort(plan);
    return true;
}

bool plan_is_git_residue(struct restore_plan *plan, const struct item *item)
{
    ARENA_SCOPED(arena);
    const struct git_file file = git_file_of(&arena, plan->journal->view, item->path);
    if (!file.name || item->task != TASK_REMOVE || file.kind == GIT_FILE_INDEX ||
        file.kind == GIT_FILE_CONFIG)
        return false;
    if (file.kind == GIT_FILE_OTHER)
        return path_within(file.name, "objects");
    const struct repository *repository = repository_of(plan, file.git_dir);
    /* A reflog has a line for each undo. Any other change shows in a ref too. */
    if (file.kind == GIT_FILE_REFLOG && !repository->stays)
        return true;
    const struct git_refs *refs = &repository->present.refs;
    return !repository->stays && !repository->present.failed && refs->count == 1 &&
           git_ref_target(refs->items[0].value);
}

static bool moves_ref(const struct repository *repository, const char *name)
{
    VEC_EACH (move, &repository->moves)
        if (name && equals(move->name, name))
            return true;
    return false;
}

/* As the chosen requests left it, or an undo that went part of the way. */
static bool head_is_as_left(const struct restore_plan *plan, struct repository *repository)
{
    const char *now = git_head_position(&repository->present);
    bool as_left = true;
    VEC_EACH (past, &plan->history.requests) {
        const char *left = refs_head_after(&past->entry, repository->present.git_dir);
        if (left && past->chosen)
            as_left = equals(left, now);
        else if (left && past_is_partial_undo(past))
            as_left = as_left || equals(left, now);
    }
    return as_left;
}

/* The index, the work tree and the checked-out branch belong together. */
static void check_head(struct restore_plan *plan, struct repository *repository)
{
    const char *git_dir = repository->present.git_dir;
    const struct item *index = plan_find(plan, path_join(plan->arena, git_dir, "index"));
    const bool depends = (index && index->task != TASK_NONE) ||
                         moves_ref(repository, git_ref_target(repository->present.refs.items[0].value));
    if (depends && !moves_ref(repository, "HEAD") && !head_is_as_left(plan, repository))
        item_conflict(plan_item(plan, git_dir), "git's HEAD has moved since");
}

/* For a repository that stays and is undone by its files. */
static void check_ref_file(struct restore_plan *plan, struct item *item, const struct git_file *file)
{
    const struct repository *repository = repository_of(plan, file->git_dir);
    if (!repository->stays || S_ISDIR(item->version->state.mode) || S_ISDIR(item->after->mode))
        return;
    item->is_ref = true;
    VEC_EACH (ref, &repository->present.refs)
        if (ref->worktree && item->task != TASK_NONE &&
            (file->kind == GIT_FILE_REF_TABLE || equals(ref->name, file->name)))
            item_give_up(item, "holds a branch that another worktree has checked out");
    const struct item *table = plan_find(plan, path_of(plan->arena, repository, "packed-refs"));
    struct stat packed;
    if (!(table && table->chosen) && stat(path_of(plan->arena, repository, "packed-refs"), &packed) == 0 &&
        clock_ns_of(packed.st_mtim) > item->past->entry.summary.end_ns)
        item_conflict(item, "git has packed its refs since");
}

void plan_check_refs(struct restore_plan *plan)
{
    VEC_EACH (slot, &plan->items) {
        ARENA_SCOPED(arena);
        const struct git_file file = git_file_of(&arena, plan->journal->view, (*slot)->path);
        if (stores_refs(&file) && (*slot)->chosen && (*slot)->version)
            check_ref_file(plan, *slot, &file);
    }
    VEC_EACH (slot, &plan->repositories)
        if ((*slot)->by_refs)
            check_head(plan, *slot);
}

/* With the folders on its way, which git makes and removes as it needs them. */
static bool save_file(struct recorder *recorder, const struct repository *repository, const char *name,
                      struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = path_of(&arena, repository, name);
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));)
        if (!recorder_touch(recorder, arena_copy(&arena, path, strlen(path) - strlen(slash)), TOUCH_NAME,
                            error))
            return false;
    return recorder_touch(recorder, arena_printf(&arena, "%s.lock", path), TOUCH_NAME, error) &&
           recorder_touch(recorder, path, TOUCH_WRITE, error);
}

/* This git runs on the host, where no call is trapped. So the recorder is told what it will touch. */
static bool save_ref_files(struct recorder *recorder, const struct repository *repository,
                           const struct git_refs *refs, struct error *error)
{
    ARENA_SCOPED(arena);
    if (access(path_of(&arena, repository, "reftable"), F_OK) == 0)
        return save_file(recorder, repository, "reftable/tables.list", error);
    bool deletes = false;
    VEC_EACH (ref, refs) {
        deletes |= !ref->value;
        if (!save_file(recorder, repository, ref->name, error) ||
            !save_file(recorder, repository, arena_printf(&arena, "logs/%s", ref->name), error))
            return false;
    }
    return save_file(recorder, repository, "logs/HEAD", error) &&
           (!deletes || save_file(recorder, repository, "packed-refs", error));
}

/* A pack that cannot be added matters only if the commits are still missing. */
static bool complete_with_packs(const struct repository *repository, const struct git_refs *refs)
{
    VEC_EACH (path, &repository->packs) {
        ARENA_SCOPED(arena);
        struct text pack = {.arena = &arena};
        struct error ignored;
        (void)!(file_read(*path, REFS_MAX_PACK, &pack, &ignored) &&
                git_refs_add_pack(&repository->present, &pack));
    }
    return git_refs_are_complete(&repository->present, refs);
}

bool plan_apply_refs(struct restore_plan *plan, struct recorder *recorder, struct error *error)
{
    const char *reason = arena_printf(plan->arena, "safesh: undo, as request %s", plan->options->own_id);
    VEC_EACH (slot, &plan->repositories) {
        const struct git_ref_reader *present = &(*slot)->present;
        const struct git_refs refs = desired_refs(plan->arena, *slot);
        const char *shown = quote_visible(plan->arena, present->git_dir);
        if (refs.count == 0)
            continue;
        if (!complete_with_packs(*slot, &refs))
            return fail(error, "git has pruned commits that the old refs of %s need", shown);
        if (!save_ref_files(recorder, *slot, &refs, error))
            return false;
        if (!git_refs_write(present, &refs, reason))
            return fail(error, "git cannot move the refs of %s: one is locked, or has just moved", shown);
    }
    return true;
}
