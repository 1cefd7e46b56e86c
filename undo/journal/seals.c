/* Ends a request's claim on a path once it has stopped changing it.
 *
 * An entry's after-states are read when its request ends, which for a job may be hours after its last write.
 * An edit made in between would be booked to the job, and undone with it. So the recorder looks at a path
 * once no process has it open for writing, and that state stands for its after-state. Every later change by
 * the request needs a trapped call, which reopens the path first.
 *
 * A job's paths are looked at within milliseconds. The state goes into the log, as a seal, only when the path
 * has been quiet for a round, so that a file which is written all night does not fill the log. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "undo/journal/blob.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/recording.h"

#include <fcntl.h>

/* A path's value is one of these, below its index in `open` or the offset of its seal. */
enum { PATH_OPEN = 1, PATH_SEALED = 2, PATH_EXEMPT = 3, PATH_BITS = 2 };
/* A file that is still held after so many rounds is looked at only once a round. */
enum { FRESH_ROUNDS = 2 };

struct open_path {
    const char *name;
    enum { SEEN_NOTHING, SEEN_HELD, SEEN_CLOSED, SEEN_EXEMPT } seen; /* At the last look since its touch. */
    unsigned rounds;                                                 /* Since its touch. */
    uint64_t seen_ns;
    struct state state;
};

void seals_release(void *object)
{
    struct seals *seals = object;
    table_release(&seals->paths);
    arena_release(&seals->arena);
    *seals = (struct seals){0};
}

static void add_open(struct seals *seals, struct open_path open)
{
    table_put(&seals->paths, key_of_string(open.name), seals->open.count << PATH_BITS | PATH_OPEN);
    open.name = arena_string(&seals->arena, open.name);
    open.state = state_copy(&seals->arena, &open.state);
    VEC_PUSH(&seals->arena, &seals->open, open);
}

/* A folder above the path may have become a symlink since its touch. */
static bool compare_now(const char *path, const struct state *left, bool *is_equal, struct error *error)
{
    ARENA_SCOPED(arena);
    NOFOLLOW_SCOPED(nofollow);
    struct state now;
    if (!nofollow_state(&nofollow, &arena, path, &now, error))
        return false;
    *is_equal = state_equal(left, &now);
    return true;
}

bool seals_touch(struct recorder *recorder, const char *path, bool *is_as_sealed, struct error *error)
{
    struct seals *seals = &recorder->seals;
    const char *name = recording_name(recorder, path);
    const uint64_t value = table_get(&seals->paths, key_of_string(name)), kind = value % (1 << PATH_BITS);
    *is_as_sealed = true;
    if (kind == PATH_EXEMPT)
        return true;
    seals->has_fresh = true;
    if (kind == PATH_OPEN) {
        struct open_path *open = &seals->open.items[value >> PATH_BITS];
        if (open->seen == SEEN_CLOSED && !compare_now(path, &open->state, is_as_sealed, error))
            return false;
        *open = (struct open_path){.name = open->name};
        return true;
    }
    struct record seal;
    if (kind == PATH_SEALED &&
        (!records_at(recorder->saver.entry.log, value >> PATH_BITS, &seal, error) ||
         !compare_now(path, &seal.state, is_as_sealed, error) ||
         !saver_append(&recorder->saver, &(struct record){.kind = RECORD_REOPEN, .path = path}, error)))
        return false;
    add_open(seals, (struct open_path){.name = name});
    return true;
}

/* Nobody edits these by hand, and an install writes thousands. They stay open for good. */
static bool is_exempt(struct recorder *recorder, const char *path)
{
    return journal_is_in_git(recorder->journal, path) ||
           disposable_test(&recorder->rebuildable.disposable, path, 0, (struct timespec){0}) ==
               DISPOSABLE_CACHE;
}

/* Whether a process has the file open for writing, or has written to it since `state` was read. */
static bool is_held(struct nofollow *nofollow, const char *path, const struct state *state)
{
    FD_SCOPED fd = nofollow_open_in(nofollow, path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    struct stat now;
    return fd < 0 || !blob_lease(fd) || fstat(fd, &now) != 0 || now.st_ino != state->inode ||
           (uint64_t)now.st_size != state->size || !time_equal(now.st_mtim, state->mtime);
}

static const char *path_of(struct arena *arena, const struct recorder *recorder, const struct open_path *open)
{
    const char *workspace = recorder->journal->view->workspace;
    return equals(open->name, ".") ? workspace : path_join(arena, workspace, open->name);
}

/* Without a seal the entry is only less exact, so a failure here or below is no error. */
static void look(struct recorder *recorder, struct nofollow *nofollow, struct open_path *open)
{
    ARENA_SCOPED(arena);
    const char *path = path_of(&arena, recorder, open);
    if (open->seen == SEEN_NOTHING && is_exempt(recorder, path))
        open->seen = SEEN_EXEMPT;
    if (open->seen == SEEN_CLOSED || open->seen == SEEN_EXEMPT)
        return;
    struct error ignored;
    struct state now;
    open->seen_ns = clock_epoch_ns();
    if (!nofollow_state(nofollow, &arena, path, &now, &ignored) || (!now.mode && relocation_is_due(recorder)))
        return;
    /* An editor may have saved by a rename, while the request writes to the old file. */
    const bool was_replaced = open->seen == SEEN_HELD && !state_same_inode(&open->state, &now);
    if (!was_replaced)
        open->state = state_copy(&recorder->seals.arena, &now);
    open->seen =
        S_ISREG(now.mode) && !was_replaced && is_held(nofollow, path, &now) ? SEEN_HELD : SEEN_CLOSED;
}

bool recorder_has_fresh_paths(const struct recorder *recorder)
{
    return recorder->seals.has_fresh;
}

void recorder_look(struct recorder *recorder)
{
    struct seals *seals = &recorder->seals;
    relocation_follow(recorder);
    peers_unlock(&recorder->peers);
    seals->has_fresh = false;
    NOFOLLOW_SCOPED(nofollow);
    VEC_EACH (open, &seals->open) {
        if (open->rounds >= FRESH_ROUNDS)
            continue;
        look(recorder, &nofollow, open);
        seals->has_fresh |= open->seen == SEEN_HELD;
    }
}

/* The offset of the seal, or 0 if the path has to stay open. */
static uint64_t seal(struct recorder *recorder, const struct open_path *open)
{
    if (open->seen != SEEN_CLOSED)
        return 0;
    ARENA_SCOPED(arena);
    struct error ignored;
    const struct record record = {RECORD_SEAL, open->seen_ns, .state = open->state,
                                  .path = path_of(&arena, recorder, open)};
    /* This lists a build's output as such, so that other requests know it before this one ends. */
    bool is_unchanged;
    if (S_ISREG(record.state.mode) && disposable_is_named(recorder->journal->config, open->name) &&
        compare_now(record.path, &record.state, &is_unchanged, &ignored) && is_unchanged)
        rebuildable_test(&recorder->rebuildable, record.path, &record.state, AUTHOR_POSSIBLE);
    return records_append(recorder->saver.entry.log, &record, &ignored);
}

bool recorder_has_open_paths(const struct recorder *recorder)
{
    return recorder->seals.open.count > 0 || recorder->peers.has_locks;
}

void recorder_seal(struct recorder *recorder)
{
    struct seals *seals = &recorder->seals;
    struct error ignored;
    relocation_follow(recorder);
    peers_unlock(&recorder->peers);
    if (!renames_expand(recorder, NULL, &ignored) || !saver_sync(&recorder->saver, TOUCH_NAME, &ignored))
        return;
    struct seals last = *seals;
    *seals = (struct seals){.paths = last.paths, .has_fresh = last.has_fresh};
    NOFOLLOW_SCOPED(nofollow);
    VEC_EACH (open, &last.open) {
        const bool is_quiet = open->rounds++ > 0;
        if (is_quiet)
            look(recorder, &nofollow, open);
        const uint64_t offset = is_quiet ? seal(recorder, open) : 0;
        if (offset || open->seen == SEEN_EXEMPT)
            table_put(&seals->paths, key_of_string(open->name),
                      offset ? offset << PATH_BITS | PATH_SEALED : PATH_EXEMPT);
        else
            add_open(seals, *open);
    }
    arena_release(&last.arena);
    rebuildable_save(&recorder->rebuildable);
}

void seals_finish(struct recorder *recorder)
{
    VEC_EACH (open, &recorder->seals.open)
        seal(recorder, open);
}
