/* Three passes over the log, which is never held in memory: index, compare, and write the versions. */
#include "undo/journal/compare.h"

#include "base/file.h"
#include "base/path.h"
#include "git/index.h"
#include "git/refs.h"
#include "undo/journal/blob.h"
#include "undo/journal/disposable.h"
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

struct review {
    struct arena *arena, *scratch; /* For the summary, and for the rest. */
    const struct draft *draft;
    struct records *changes;
    struct entry_summary *summary;
    struct table paths;  /* The offset of each one's earliest version. */
    struct table places; /* For each inode now at a recorded path, a version of that path. */
    VEC(struct blob) blobs;
    struct reach reach, elsewhere;
    bool has_altered, had_files, changed_git, worth_keeping;
};

static bool index_blob(struct review *review, const struct record *record, uint64_t offset,
                       struct error *error)
{
    const struct blob blob = {offset, .keeping = record->keeping};
    if (record->blob > review->blobs.count + 1)
        return records_fail_damaged(review->draft->log, error);
    if (record->blob > review->blobs.count)
        VEC_PUSH(review->scratch, &review->blobs, blob);
    else if (record->kind == RECORD_SAVED)
        review->blobs.items[record->blob - 1] = blob;
    return true;
}

static bool index_record(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct review *review = context;
    if (record->kind == RECORD_START)
        review->summary->start_ns = record->time_ns;
    if (record->kind == RECORD_UNDONE)
        strings_add(review->arena, &review->summary->undoes, arena_string(review->arena, record->text));
    review->summary->is_undo |= record->kind == RECORD_UNDO;
    review->has_altered |= record->kind == RECORD_ALTERED;
    if (record->kind == RECORD_BEFORE) {
        const struct key key = key_of_string(record->path);
        if (!table_get(&review->paths, key) || (record->flags & FLAG_SIBLING))
            table_put(&review->paths, key, offset);
        review->had_files |= S_ISREG(record->state.mode) || S_ISLNK(record->state.mode);
    }
    return !record->blob || index_blob(review, record, offset, error);
}

static enum keeping keeping_of(const struct review *review, const struct record *version)
{
    return version->blob ? review->blobs.items[version->blob - 1].keeping : version->keeping;
}

/* What the user may not look at counts as absent. Undo then fails to check it, and changes nothing. */
static bool read_now(struct reach *reach, struct arena *arena, const char *path, struct state *state,
                     struct error *error)
{
    return reach_state(reach, arena, path, state, error) || errno == EACCES;
}

static int open_now(const char *path)
{
    return reach_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
}

/* Size and mtime can stay while the bytes change: through a mapping, `touch -r`, or within one tick. */
static bool same_contents(const struct review *review, const struct record *version, const struct state *now)
{
    const bool same_inode = state_same_inode(&version->state, now);
    if (keeping_of(review, version) == KEEPING_LIVE)
        return same_inode;
    FD_SCOPED saved = blob_open(review->draft->folder, version);
    if (saved < 0)
        return same_inode && time_equal(version->state.ctime, now->ctime);
    FD_SCOPED present = open_now(version->path);
    return blob_same_bytes(saved, present, now->size);
}

static bool differs(const struct review *review, const struct record *version, const struct state *now)
{
    /* A write by this request would have made the link a copy, so whatever changed is not its doing. */
    if (version->keeping == KEEPING_LINK && keeping_of(review, version) == KEEPING_LINK &&
        state_same_inode(&version->state, now))
        return false;
    return !state_equal(&version->state, now) || (version->blob && !same_contents(review, version, now));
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
static bool is_contested(const struct review *review, const struct record *version, uint64_t offset,
                         const struct state *now)
{
    const struct peers *peers = review->draft->peers;
    const bool only_a_parent =
        S_ISDIR(version->state.mode) && !(version->flags & FLAG_METADATA) && S_ISDIR(now->mode);
    const struct key key = key_of_string(version->path);
    const bool touched_anew = (table_get(&review->paths, key) & ~CHANGED) != offset;
    return !only_a_parent && (touched_anew || (peers && !peers_holds(peers, key)));
}

static bool compare(void *context, const struct record *version, uint64_t offset, struct error *error)
{
    struct review *review = context;
    if (version->kind != RECORD_BEFORE)
        return true;
    ARENA_SCOPED(arena);
    struct record after = {.kind = RECORD_AFTER, .path = version->path};
    if (!read_now(&review->reach, &arena, version->path, &after.state, error))
        return false;
    if (review->had_files && after.state.mode && !S_ISDIR(after.state.mode))
        table_put(&review->places, key_of_inode(&after.state), offset);
    const bool retimed = S_ISDIR(after.state.mode) && !time_equal(version->state.mtime, after.state.mtime);
    const bool changed =
        differs(review, version, &after.state) || (retimed && (version->flags & FLAG_METADATA));
    const bool contested = is_contested(review, version, offset, &after.state);
    if (!changed && !retimed && !contested)
        return true;
    const struct key key = key_of_string(version->path);
    const uint64_t value = table_get(&review->paths, key);
    if (changed && (value & ~CHANGED) == offset)
        count(review->summary, &version->state, &after.state);
    review->worth_keeping = true;
    review->changed_git |= changed && is_in_git(review->draft->journal->view, version->path);
    table_put(&review->paths, key, value | CHANGED);
    if (S_ISREG(after.state.mode) && is_git_index(review->draft->journal->view, after.path))
        after.sample = tracked_digest(after.path);
    return (value & CHANGED) || records_add(review->changes, &after, error);
}

/* The recorded path that has the inode of `version` now, and its state. `*path` is NULL if there is none. */
static bool find_inode(struct review *review, struct arena *arena, const struct record *version,
                       const char **path, struct state *state, struct error *error)
{
    const uint64_t offset = table_get(&review->places, key_of_inode(&version->state));
    struct record place;
    *path = NULL;
    if (!offset)
        return true;
    if (!records_at(review->draft->log, offset, &place, error))
        return false;
    *path = arena_string(arena, place.path);
    return read_now(&review->elsewhere, arena, *path, state, error);
}

static bool locate_live(struct review *review, struct arena *arena, struct record *version, struct state now,
                        struct error *error)
{
    const char *path = version->path;
    if (!state_same_inode(&version->state, &now) && !find_inode(review, arena, version, &path, &now, error))
        return false;
    FD_SCOPED fd = path && version->sample ? open_now(path) : -1;
    if (path && blob_intact(version, fd, &now)) {
        version->text = path;
        return true;
    }
    /* A disposable file with no blob reads as expired, which stops no undo. A kill may have left part of one.
     */
    blob_remove(review->draft->folder, version);
    version->keeping = version->flags & FLAG_EXPIRES ? KEEPING_COPY : KEEPING_LOST;
    return true;
}

/* Makes sure that nothing outside the journal can change a blob, and books its size. */
static bool secure(struct review *review, struct blob *blob, struct error *error)
{
    const int folder = review->draft->folder;
    struct record saved;
    if (!records_at(review->draft->log, blob->offset, &saved, error))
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
        *(expires ? &review->summary->disposable_bytes : &review->summary->kept_bytes) += now.size;
    else if (expires)
        blob_remove(folder, &saved);
    *blob = (struct blob){.keeping = whole || expires ? KEEPING_COPY : KEEPING_LOST, .secured = true};
    return true;
}

static bool settle_contents(struct review *review, struct arena *arena, struct record *version,
                            const struct state *now, struct error *error)
{
    struct blob *blob = &review->blobs.items[version->blob - 1];
    if (blob->keeping == KEEPING_LIVE)
        return locate_live(review, arena, version, *now, error);
    if (!blob->secured && !secure(review, blob, error))
        return false;
    version->keeping = blob->keeping;
    return true;
}

static bool count_if_precious(struct review *review, struct arena *arena, const struct record *version,
                              struct error *error)
{
    if (S_ISDIR(version->state.mode) || (version->flags & FLAG_DISPOSABLE) ||
        is_in_git(review->draft->journal->view, version->path) || disposable_is_compiled(version->path))
        return true;
    const char *path;
    struct state there;
    if (!find_inode(review, arena, version, &path, &there, error))
        return false;
    review->summary->deleted_precious += !path || !time_equal(there.mtime, version->state.mtime);
    return true;
}

/* A writer that is still at work shares the file too. Of a deleted file, undo can spoil nobody's writes. */
static void judge_sharing(const struct review *review, struct record *version, const struct state *now)
{
    if (!now->mode)
        version->flags &= ~(unsigned)FLAG_SHARED;
    /* The processes of a killed request may not have died yet. */
    if (review->summary->interrupted || !S_ISREG(now->mode) || !state_same_inode(&version->state, now))
        return;
    FD_SCOPED fd = open_now(version->path);
    if (fd >= 0 && blob_has_writers(fd))
        version->flags |= FLAG_SHARED;
}

static bool write_version(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct review *review = context;
    const uint64_t value =
        record->kind == RECORD_BEFORE ? table_get(&review->paths, key_of_string(record->path)) : 0;
    if (!(value & CHANGED))
        return true;
    if (!record->state.mode)
        return records_add(review->changes, record, error);
    ARENA_SCOPED(arena);
    struct record version = *record;
    struct state now;
    if (!read_now(&review->reach, &arena, version.path, &now, error))
        return false;
    judge_sharing(review, &version, &now);
    if (!now.mode && value == (offset | CHANGED) && !count_if_precious(review, &arena, &version, error))
        return false;
    return (!version.blob || settle_contents(review, &arena, &version, &now, error)) &&
           records_add(review->changes, &version, error);
}

static void release(void *object)
{
    struct review *review = object;
    table_release(&review->paths);
    table_release(&review->places);
    reach_release(&review->reach);
    reach_release(&review->elsewhere);
}

bool review_log(struct arena *arena, const struct draft *draft, struct records *changes,
                struct entry_summary *summary, bool *worth_keeping, struct error *error)
{
    ARENA_SCOPED(scratch);
    struct review *review = ARENA_NEW(&scratch, struct review);
    *review = (struct review){arena, &scratch, draft, changes, .summary = summary};
    arena_defer(&scratch, release, review);
    if (!records_each(draft->log, index_record, review, error) ||
        (review->has_altered && !siblings_record(draft, &review->paths, error)) ||
        !records_each(draft->log, compare, review, error))
        return false;
    if (review->changed_git)
        summary->git_refs = git_refs_fingerprint(arena, draft->journal->view);
    *worth_keeping = review->worth_keeping || summary->undoes.count;
    return !*worth_keeping || records_each(draft->log, write_version, review, error);
}
