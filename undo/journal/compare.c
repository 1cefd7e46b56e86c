/* Three passes over the log, which is never held in memory: index, compare, and write the versions. */
#include "undo/journal/compare.h"

#include "base/file.h"
#include "base/path.h"
#include "git/disposable.h"
#include "git/query.h"
#include "git/refs.h"
#include "undo/journal/blob.h"
#include "undo/journal/hardlinks.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/peers.h"

#include <errno.h>
#include <fcntl.h>

/* Set in a path's value, beside the offset. */
#define CHANGED (UINT64_C(1) << 63)

struct blob {
    uint64_t offset; /* Of the record that last said how it is kept. */
    enum keeping keeping;
    bool secured;
};

struct comparison {
    struct arena *arena, *scratch; /* For the summary, and for the rest. */
    const struct open_entry *entry;
    struct records *changes;
    struct entry_summary *summary;
    struct table paths;  /* The offset of each one's earliest version. */
    struct table places; /* For each inode now at a recorded path, a version of that path. */
    VEC(struct blob) blobs;
    struct nofollow nofollow, elsewhere;
    bool has_altered, had_files, changed_git, worth_keeping;
};

static bool index_blob(struct comparison *comparison, const struct record *record, uint64_t offset,
                       struct error *error)
{
    const struct blob blob = {offset, .keeping = record->keeping};
    if (record->blob > comparison->blobs.count + 1)
        return records_fail_damaged(comparison->entry->log, error);
    if (record->blob > comparison->blobs.count)
        VEC_PUSH(comparison->scratch, &comparison->blobs, blob);
    else if (record->kind == RECORD_SAVED)
        comparison->blobs.items[record->blob - 1] = blob;
    return true;
}

static bool index_record(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct comparison *comparison = context;
    if (record->kind == RECORD_START)
        comparison->summary->start_ns = record->time_ns;
    if (record->kind == RECORD_UNDONE)
        strings_add(comparison->arena, &comparison->summary->undoes,
                    arena_string(comparison->arena, record->text));
    comparison->summary->is_undo |= record->kind == RECORD_UNDO;
    comparison->has_altered |= record->kind == RECORD_ALTERED;
    if (record->kind == RECORD_BEFORE) {
        const struct key key = key_of_string(record->path);
        if (!table_get(&comparison->paths, key) || (record->flags & FLAG_SIBLING))
            table_put(&comparison->paths, key, offset);
        comparison->had_files |= S_ISREG(record->state.mode) || S_ISLNK(record->state.mode);
    }
    return !record->blob || index_blob(comparison, record, offset, error);
}

static enum keeping keeping_of(const struct comparison *comparison, const struct record *version)
{
    return version->blob ? comparison->blobs.items[version->blob - 1].keeping : version->keeping;
}

/* What the user may not look at counts as absent. Undo then fails to check it, and changes nothing. */
static bool read_now(struct nofollow *nofollow, struct arena *arena, const char *path, struct state *state,
                     struct error *error)
{
    return nofollow_state(nofollow, arena, path, state, error) || errno == EACCES;
}

static int open_now(const char *path)
{
    return nofollow_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
}

/* Size and mtime can stay while the bytes change: through a mapping, `touch -r`, or within one tick. */
static bool same_contents(const struct comparison *comparison, const struct record *version,
                          const struct state *now)
{
    const bool same_inode = state_same_inode(&version->state, now);
    if (keeping_of(comparison, version) == KEEPING_LIVE)
        return same_inode;
    FD_SCOPED saved = blob_open(comparison->entry->folder, version);
    if (saved < 0)
        return same_inode && time_equal(version->state.ctime, now->ctime);
    FD_SCOPED present = open_now(version->path);
    return blob_same_bytes(saved, present, now->size);
}

static bool differs(const struct comparison *comparison, const struct record *version,
                    const struct state *now)
{
    /* A write by this request would have made the link a copy, so whatever changed is not its doing. */
    if (version->keeping == KEEPING_LINK && keeping_of(comparison, version) == KEEPING_LINK &&
        state_same_inode(&version->state, now))
        return false;
    return !state_equal(&version->state, now) || (version->blob && !same_contents(comparison, version, now));
}

static bool is_in_git(const struct view *view, const char *path)
{
    return (view->git_dir && path_within(path, view->git_dir)) ||
           (view->git_common_dir && path_within(path, view->git_common_dir));
}

static bool is_git_index(const struct view *view, const char *path)
{
    const char *below = view->git_dir ? path_below(path, view->git_dir) : NULL;
    return below && equals(below, "index");
}

static void count(struct entry_summary *summary, const struct state *before, const struct state *after)
{
    if (!before->mode)
        summary->made++;
    else if (!after->mode)
        summary->deleted++;
    else
        summary->changed++;
}

/* Another request may have put the path back as it was, and saved this one's work as its own start. */
static bool is_contested(const struct comparison *comparison, const struct record *version, uint64_t offset,
                         const struct state *now)
{
    const struct peers *peers = comparison->entry->peers;
    const bool only_a_parent =
        S_ISDIR(version->state.mode) && !(version->flags & FLAG_METADATA) && S_ISDIR(now->mode);
    const struct key key = key_of_string(version->path);
    const bool touched_anew = (table_get(&comparison->paths, key) & ~CHANGED) != offset;
    return !only_a_parent && (touched_anew || (peers && !peers_holds(peers, key)));
}

static bool compare(void *context, const struct record *version, uint64_t offset, struct error *error)
{
    struct comparison *comparison = context;
    if (version->kind != RECORD_BEFORE)
        return true;
    ARENA_SCOPED(arena);
    struct record after = {.kind = RECORD_AFTER, .path = version->path};
    if (!read_now(&comparison->nofollow, &arena, version->path, &after.state, error))
        return false;
    if (comparison->had_files && after.state.mode && !S_ISDIR(after.state.mode))
        table_put(&comparison->places, key_of_inode(&after.state), offset);
    const bool retimed = S_ISDIR(after.state.mode) && !time_equal(version->state.mtime, after.state.mtime);
    const bool changed =
        differs(comparison, version, &after.state) || (retimed && (version->flags & FLAG_METADATA));
    const bool contested = is_contested(comparison, version, offset, &after.state);
    if (!changed && !retimed && !contested)
        return true;
    const struct key key = key_of_string(version->path);
    const uint64_t value = table_get(&comparison->paths, key);
    if (changed && (value & ~CHANGED) == offset)
        count(comparison->summary, &version->state, &after.state);
    comparison->worth_keeping = true;
    comparison->changed_git |= changed && is_in_git(comparison->entry->journal->view, version->path);
    table_put(&comparison->paths, key, value | CHANGED);
    if (S_ISREG(after.state.mode) && is_git_index(comparison->entry->journal->view, after.path))
        after.sample = git_index_digest(comparison->entry->journal->view, after.path);
    return (value & CHANGED) || records_add(comparison->changes, &after, error);
}

/* The recorded path that has the inode of `version` now, and its state. `*path` is NULL if there is none. */
static bool find_inode(struct comparison *comparison, struct arena *arena, const struct record *version,
                       const char **path, struct state *state, struct error *error)
{
    const uint64_t offset = table_get(&comparison->places, key_of_inode(&version->state));
    struct record place;
    *path = NULL;
    if (!offset)
        return true;
    if (!records_at(comparison->entry->log, offset, &place, error))
        return false;
    *path = arena_string(arena, place.path);
    return read_now(&comparison->elsewhere, arena, *path, state, error);
}

static bool locate_live(struct comparison *comparison, struct arena *arena, struct record *version,
                        struct state now, struct error *error)
{
    const char *path = version->path;
    if (!state_same_inode(&version->state, &now) &&
        !find_inode(comparison, arena, version, &path, &now, error))
        return false;
    FD_SCOPED fd = path && version->sample ? open_now(path) : -1;
    if (path && blob_intact(version, fd, &now)) {
        version->text = path;
        return true;
    }
    /* A disposable file with no blob reads as expired, which stops no undo. A kill may have left part of one.
     */
    blob_remove(comparison->entry->folder, version);
    version->keeping = version->flags & FLAG_EXPIRES ? KEEPING_COPY : KEEPING_LOST;
    return true;
}

/* Makes sure that nothing outside the journal can change a blob, and books its size. */
static bool secure(struct comparison *comparison, struct blob *blob, struct error *error)
{
    const int folder = comparison->entry->folder;
    struct record saved;
    if (!records_at(comparison->entry->log, blob->offset, &saved, error))
        return false;
    const bool expires = saved.flags & FLAG_EXPIRES;
    FD_SCOPED fd = blob_open(folder, &saved);
    struct stat status = {0};
    if ((fd < 0 || fstat(fd, &status) != 0) && errno != ENOENT && errno != EACCES)
        return fail_errno(error, "cannot read the saved version of %s", saved.path);
    const struct state now = state_of(&status);
    const bool linked = blob->keeping == KEEPING_LINK && state_same_inode(&saved.state, &now);
    bool whole = fd >= 0 && (linked ? blob_intact(&saved, fd, &now) : now.size >= saved.state.size);
    if (whole && linked && (now.links > 1 || blob_has_writers(fd)) && !blob_detach(folder, &saved, fd)) {
        if (!expires)
            return fail_errno(error, "cannot save a copy of %s", saved.path);
        whole = false;
    }
    if (whole)
        *(expires ? &comparison->summary->disposable_bytes : &comparison->summary->kept_bytes) += now.size;
    else if (expires)
        blob_remove(folder, &saved);
    *blob = (struct blob){.keeping = whole || expires ? KEEPING_COPY : KEEPING_LOST, .secured = true};
    return true;
}

static bool settle_contents(struct comparison *comparison, struct arena *arena, struct record *version,
                            const struct state *now, struct error *error)
{
    struct blob *blob = &comparison->blobs.items[version->blob - 1];
    if (blob->keeping == KEEPING_LIVE)
        return locate_live(comparison, arena, version, *now, error);
    if (!blob->secured && !secure(comparison, blob, error))
        return false;
    version->keeping = blob->keeping;
    return true;
}

static bool count_if_precious(struct comparison *comparison, struct arena *arena,
                              const struct record *version, struct error *error)
{
    if (S_ISDIR(version->state.mode) || (version->flags & FLAG_DISPOSABLE) ||
        is_in_git(comparison->entry->journal->view, version->path) || disposable_is_compiled(version->path))
        return true;
    const char *path;
    struct state there;
    if (!find_inode(comparison, arena, version, &path, &there, error))
        return false;
    comparison->summary->deleted_precious += !path || !time_equal(there.mtime, version->state.mtime);
    return true;
}

/* A writer that is still at work shares the file too. Of a deleted file, undo can spoil nobody's writes. */
static void judge_sharing(const struct comparison *comparison, struct record *version,
                          const struct state *now)
{
    if (!now->mode)
        version->flags &= ~(unsigned)FLAG_SHARED;
    /* The processes of a killed request may not have died yet. */
    if (comparison->summary->interrupted || !S_ISREG(now->mode) || !state_same_inode(&version->state, now))
        return;
    FD_SCOPED fd = open_now(version->path);
    if (fd >= 0 && blob_has_writers(fd))
        version->flags |= FLAG_SHARED;
}

static bool write_version(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct comparison *comparison = context;
    const uint64_t value =
        record->kind == RECORD_BEFORE ? table_get(&comparison->paths, key_of_string(record->path)) : 0;
    if (!(value & CHANGED))
        return true;
    if (!record->state.mode)
        return records_add(comparison->changes, record, error);
    ARENA_SCOPED(arena);
    struct record version = *record;
    struct state now;
    if (!read_now(&comparison->nofollow, &arena, version.path, &now, error))
        return false;
    judge_sharing(comparison, &version, &now);
    if (!now.mode && value == (offset | CHANGED) && !count_if_precious(comparison, &arena, &version, error))
        return false;
    return (!version.blob || settle_contents(comparison, &arena, &version, &now, error)) &&
           records_add(comparison->changes, &version, error);
}

static void release(void *object)
{
    struct comparison *comparison = object;
    table_release(&comparison->paths);
    table_release(&comparison->places);
    nofollow_release(&comparison->nofollow);
    nofollow_release(&comparison->elsewhere);
}

bool compare_log(struct arena *arena, const struct open_entry *entry, struct records *changes,
                 struct entry_summary *summary, bool *worth_keeping, struct error *error)
{
    ARENA_SCOPED(scratch);
    struct comparison *comparison = ARENA_NEW(&scratch, struct comparison);
    *comparison = (struct comparison){arena, &scratch, entry, changes, .summary = summary};
    arena_defer(&scratch, release, comparison);
    if (!records_each(entry->log, index_record, comparison, error) ||
        (comparison->has_altered && !hardlinks_record(entry, &comparison->paths, error)) ||
        !records_each(entry->log, compare, comparison, error))
        return false;
    if (comparison->changed_git)
        summary->git_refs = git_refs_fingerprint(arena, entry->journal->view);
    *worth_keeping = comparison->worth_keeping || summary->undoes.count;
    return !*worth_keeping || records_each(entry->log, write_version, comparison, error);
}
