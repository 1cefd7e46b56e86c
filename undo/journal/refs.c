#include "undo/journal/refs.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "git/layout.h"
#include "git/refs.h"
#include "undo/journal/saver.h"

#include <errno.h>
#include <sys/stat.h>

struct watched_repository {
    const char *git_dir;
    struct git_ref_reader before;
    VEC(struct git_ref) touched; /* With the values that they had. */
    struct table names;          /* Of those. */
    bool locked_table, touched_table;
    bool compares_all; /* Refs may have changed with no touch of their own. */
};

static struct watched_repository *watch_repository(struct ref_watch *watch, const char *git_dir)
{
    VEC_EACH (slot, &watch->repositories)
        if (equals((*slot)->git_dir, git_dir))
            return *slot;
    struct watched_repository *repository = ARENA_NEW(watch->arena, struct watched_repository);
    repository->git_dir = arena_string(watch->arena, git_dir);
    repository->before = git_ref_reader_of(watch->arena, watch->view, repository->git_dir);
    arena_defer(watch->arena, table_release, &repository->names);
    VEC_PUSH(watch->arena, &watch->repositories, repository);
    return repository;
}

static void watch_ref(struct arena *arena, struct watched_repository *repository, const char *name,
                      const char *value)
{
    table_put(&repository->names, key_of_string(name), 1);
    VEC_PUSH(arena, &repository->touched,
             (struct git_ref){.name = arena_string(arena, name), .value = value});
}

static bool is_watched(const struct watched_repository *repository, const char *name)
{
    return table_get(&repository->names, key_of_string(name)) != 0;
}

/* git makes and removes folders for its refs all the time. */
static bool is_folder_or_nothing(const char *path)
{
    struct stat status;
    return lstat(path, &status) != 0 || S_ISDIR(status.st_mode);
}

void ref_watch_touch(struct ref_watch *watch, const char *path, bool moves)
{
    ARENA_SCOPED(scratch);
    const struct git_file file = git_file_of(&scratch, watch->view, path);
    if (file.kind != GIT_FILE_REF && file.kind != GIT_FILE_REF_TABLE && file.kind != GIT_FILE_INDEX)
        return;
    struct watched_repository *repository = watch_repository(watch, file.git_dir);
    const bool is_packed = equals(file.name, "packed-refs");
    if (is_packed && file.is_lock) {
        repository->locked_table = true;
    } else if (file.kind == GIT_FILE_REF_TABLE ||
               (file.kind == GIT_FILE_REF && moves && is_folder_or_nothing(path))) {
        repository->compares_all |= !is_packed || !repository->locked_table;
        repository->touched_table = true;
        git_ref_reader_load(&repository->before);
    } else if (file.kind == GIT_FILE_REF && !is_watched(repository, file.name) &&
               (file.is_lock || !is_folder_or_nothing(path))) {
        watch_ref(watch->arena, repository, file.name, git_ref_value(&repository->before, file.name));
    }
}

static void watch_all(struct arena *arena, struct watched_repository *repository,
                      struct git_ref_reader *after)
{
    git_ref_reader_load(after);
    VEC_EACH (ref, &repository->before.refs)
        if (!is_watched(repository, ref->name))
            watch_ref(arena, repository, ref->name, ref->value);
    VEC_EACH (ref, &after->refs)
        if (!is_watched(repository, ref->name))
            watch_ref(arena, repository, ref->name, NULL);
}

/* `git gc` and the reftable touch every branch, while other worktrees go on committing to theirs. */
static bool is_another_worktrees(const struct watched_repository *repository, const char *name)
{
    const struct git_ref *ref = git_refs_find(&repository->before.refs, name);
    return repository->touched_table && ref && ref->worktree;
}

/* What a change took away with its reflog: a whole ref, or some stashes. */
static void add_gone(struct arena *arena, const struct git_ref *before, const char *now,
                     struct git_refs *gone)
{
    if (!before->value || (now && !equals(before->name, GIT_STASH)))
        return;
    const struct strings lines = strings_split(arena, before->value, "\n");
    VEC_EACH (line, &lines)
        if (!now || !strstr(now, *line))
            VEC_PUSH(arena, gone, (struct git_ref){.name = before->name, .value = *line});
}

/* No reflog keeps those commits, so the next `git gc` may prune them, also one that safesh does not see. */
static void save_orphans(struct saver *saver, struct git_ref_reader *after, const struct git_refs *gone,
                         struct notes *notes)
{
    ARENA_SCOPED(scratch);
    struct text pack = {.arena = &scratch};
    struct error ignored;
    const char *name = arena_printf(after->arena, "objects-%zu.pack", notes->count);
    if (git_refs_pack_orphans(after, gone, REFS_MAX_PACK / 2, &pack) &&
        space_claim(&saver->space,
                    (struct space_need){pack.length, pack.length, .copying = true, .may_be_small = true},
                    &ignored) == CLAIM_GRANTED &&
        file_replace(path_join(&scratch, saver->entry.path, name), pack.bytes, pack.length, &ignored))
        VEC_PUSH(after->arena, notes,
                 (struct note){NOTE_PACK, .path = after->git_dir, .text = name, .state.size = pack.length});
}

static void add_notes(struct ref_watch *watch, struct watched_repository *repository, struct saver *saver,
                      struct notes *notes)
{
    struct arena *arena = watch->arena;
    struct git_ref_reader after = git_ref_reader_of(arena, watch->view, repository->git_dir);
    if (repository->before.failed)
        return;
    if (repository->compares_all)
        watch_all(arena, repository, &after);
    const size_t earlier = notes->count;
    struct git_refs gone = {0};
    VEC_EACH (ref, &repository->touched) {
        const char *now = git_ref_value(&after, ref->name);
        if (git_ref_values_equal(ref->value, now) || is_another_worktrees(repository, ref->name))
            continue;
        const char *text =
            arena_printf(arena, "%s\t%s\t%s", ref->name, ref->value ? ref->value : "", now ? now : "");
        VEC_PUSH(arena, notes, (struct note){NOTE_REF, .path = repository->git_dir, .text = text});
        add_gone(arena, ref, now, &gone);
    }
    const char *head = git_head_position(&after);
    if (after.failed) {
        notes->count = earlier;
        return;
    }
    save_orphans(saver, &after, &gone, notes);
    VEC_PUSH(arena, notes, (struct note){NOTE_HEAD, .path = repository->git_dir, .text = head});
}

struct notes ref_watch_finish(struct ref_watch *watch, struct saver *saver)
{
    struct notes notes = {0};
    VEC_EACH (slot, &watch->repositories)
        add_notes(watch, *slot, saver, &notes);
    return notes;
}

struct ref_changes refs_changed_in(struct arena *arena, const struct entry *entry)
{
    struct ref_changes changes = {0};
    VEC_EACH (note, &entry->notes) {
        char *after = note->kind == NOTE_REF ? arena_string(arena, note->text) : NULL;
        const char *name = strsep(&after, "\t"), *before = strsep(&after, "\t");
        if (after)
            VEC_PUSH(arena, &changes,
                     (struct ref_change){note->path, name, *before ? before : NULL, *after ? after : NULL});
    }
    return changes;
}

const char *refs_head_after(const struct entry *entry, const char *git_dir)
{
    VEC_EACH (note, &entry->notes)
        if (note->kind == NOTE_HEAD && equals(note->path, git_dir))
            return note->text;
    return NULL;
}

bool refs_changed_by(struct arena *arena, const struct journal *journal, const char *id,
                     struct ref_changes *changes, struct error *error)
{
    struct entry entry;
    *changes = (struct ref_changes){0};
    if (!entry_read(arena, journal, id, &entry, error))
        return errno == ENOENT;
    *changes = refs_changed_in(arena, &entry);
    return true;
}
