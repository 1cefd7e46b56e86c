/* Ends a request's claim on a path once it has stopped changing it.
 *
 * An entry's after-states are read when its request ends, which for a job may be hours after its last write.
 * An edit made in between would be booked to the job, and undone with it. So a path that has been quiet for
 * one round, and that no process has open for writing, is sealed: its state goes into the log, and stands for
 * its after-state. Every later change by the request needs a trapped call, which reopens the path first. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "undo/journal/blob.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/recording.h"

#include <fcntl.h>

/* A path's value is one of these, or else the offset of its seal. */
enum { OPEN_TOUCHED = 1, OPEN_QUIET = 2 };

struct open_path {
    const char *name;
    struct state held; /* What was there at the last round, if that was open for writing. */
};

/* From the workspace, which may be renamed. */
static const char *name_of(const struct recorder *recorder, const char *path)
{
    return path_from(path, recorder->journal->view->workspace);
}

void seals_release(void *object)
{
    struct seals *seals = object;
    table_release(&seals->paths);
    arena_release(&seals->arena);
    *seals = (struct seals){0};
}

static bool reopen(struct recorder *recorder, const char *path, uint64_t offset, bool *is_as_sealed,
                   struct error *error)
{
    ARENA_SCOPED(arena);
    struct record seal;
    struct state now;
    if (!nofollow_state_of(&arena, path, &now, error) ||
        !records_at(recorder->saver.entry.log, offset, &seal, error))
        return false;
    *is_as_sealed = state_equal(&seal.state, &now);
    return saver_append(&recorder->saver, &(struct record){.kind = RECORD_REOPEN, .path = path}, error) != 0;
}

bool seals_touch(struct recorder *recorder, const char *path, bool *is_as_sealed, struct error *error)
{
    struct seals *seals = &recorder->seals;
    const char *name = name_of(recorder, path);
    const struct key key = key_of_string(name);
    const uint64_t value = table_get(&seals->paths, key);
    *is_as_sealed = true;
    if (value == OPEN_TOUCHED)
        return true;
    if (value > OPEN_QUIET && !reopen(recorder, path, value, is_as_sealed, error))
        return false;
    if (value != OPEN_QUIET)
        VEC_PUSH(&seals->arena, &seals->open, (struct open_path){.name = arena_string(&seals->arena, name)});
    table_put(&seals->paths, key, OPEN_TOUCHED);
    return true;
}

/* Nobody edits these by hand, and an install writes thousands. They stay open for good. */
static bool is_exempt(struct recorder *recorder, const char *path)
{
    return journal_is_in_git(recorder->journal, path) ||
           disposable_test(&recorder->rebuildable.disposable, path, 0, (struct timespec){0}) ==
               DISPOSABLE_CACHE;
}

static bool is_closed(const char *path)
{
    FD_SCOPED fd = nofollow_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    return fd >= 0 && blob_is_closed(fd);
}

/* The offset of the seal, or 0 if the path has to stay open. Without a seal the entry is only less exact, so
 * a failure is no error. */
static uint64_t seal(struct recorder *recorder, struct arena *arena, const char *path, struct state *held)
{
    struct error ignored;
    struct record record = {RECORD_SEAL, clock_epoch_ns(), .path = path};
    struct stat status;
    const bool is_open = lstat(path, &status) == 0 && S_ISREG(status.st_mode) && !is_closed(path);
    if (!nofollow_state_of(arena, path, &record.state, &ignored) || relocation_is_due(recorder))
        return 0;
    if (held->mode && !state_same_inode(held, &record.state)) {
        record.state = *held; /* An editor has saved by a rename, and the request writes to the old file. */
    } else if (is_open) {
        *held = record.state;
        return 0;
    } else if (S_ISREG(record.state.mode)) {
        /* This lists a build's output as such, so that other requests know it before this one ends. */
        rebuildable_test(&recorder->rebuildable, path, &record.state, AUTHOR_POSSIBLE);
    }
    return records_append(recorder->saver.entry.log, &record, &ignored);
}

bool recorder_has_open_paths(const struct recorder *recorder)
{
    return recorder->seals.open.count > 0;
}

void recorder_seal(struct recorder *recorder)
{
    struct seals *seals = &recorder->seals;
    struct error ignored;
    relocation_follow(recorder);
    if (!renames_expand(recorder, NULL, &ignored) || !saver_sync(&recorder->saver, TOUCH_NAME, &ignored))
        return;
    struct seals last = *seals;
    *seals = (struct seals){.paths = last.paths};
    ARENA_SCOPED(arena);
    arena = last.arena;
    VEC_EACH (open, &last.open) {
        const char *workspace = recorder->journal->view->workspace;
        const char *path = equals(open->name, ".") ? workspace : path_join(&arena, workspace, open->name);
        const struct key key = key_of_string(open->name);
        if (is_exempt(recorder, path))
            continue;
        const bool is_quiet = table_get(&seals->paths, key) == OPEN_QUIET;
        struct state held = is_quiet ? open->held : (struct state){0};
        const uint64_t offset = is_quiet ? seal(recorder, &arena, path, &held) : 0;
        table_put(&seals->paths, key, offset ? offset : OPEN_QUIET);
        if (!offset)
            VEC_PUSH(&seals->arena, &seals->open,
                     (struct open_path){arena_string(&seals->arena, open->name),
                                        state_copy(&seals->arena, &held)});
    }
    rebuildable_save(&recorder->rebuildable);
}
