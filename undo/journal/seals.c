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
    seals->open = (struct strings){0};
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
        strings_add(&seals->arena, &seals->open, arena_string(&seals->arena, name));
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

/* The offset of the seal, or 0 if the path has to stay open. Without a seal the entry is only less exact, so
 * a failure is no error. */
static uint64_t seal(struct recorder *recorder, const char *path)
{
    ARENA_SCOPED(arena);
    struct error ignored;
    struct record record = {RECORD_SEAL, clock_epoch_ns(), .path = path};
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        FD_SCOPED fd = nofollow_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
        if (fd < 0 || !blob_is_closed(fd))
            return 0;
    }
    if (!nofollow_state_of(&arena, path, &record.state, &ignored) || relocation_is_due(recorder))
        return 0;
    /* This lists a build's output as such, so that other requests know it before this one ends. */
    if (S_ISREG(record.state.mode))
        rebuildable_test(&recorder->rebuildable, path, &record.state, AUTHOR_POSSIBLE);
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
    if (!renames_expand(recorder, NULL, &ignored) || !saver_sync(&recorder->saver, false, &ignored))
        return;
    ARENA_SCOPED(old);
    const struct strings names = seals->open;
    old = seals->arena;
    seals->arena = (struct arena){0};
    seals->open = (struct strings){0};
    VEC_EACH (name, &names) {
        const char *workspace = recorder->journal->view->workspace;
        const char *path = equals(*name, ".") ? workspace : path_join(&old, workspace, *name);
        const struct key key = key_of_string(*name);
        if (is_exempt(recorder, path))
            continue;
        const uint64_t offset = table_get(&seals->paths, key) == OPEN_QUIET ? seal(recorder, path) : 0;
        table_put(&seals->paths, key, offset ? offset : OPEN_QUIET);
        if (!offset)
            strings_add(&seals->arena, &seals->open, arena_string(&seals->arena, *name));
    }
    rebuildable_save(&recorder->rebuildable);
}
