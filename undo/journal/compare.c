/* Three passes over the log, which is never held in memory: index, compare, and write the versions. */
#include "undo/journal/running.h"

#include "base/file.h"
#include "base/path.h"
#include "git/layout.h"
#include "git/query.h"
#include "undo/journal/blob.h"
#include "undo/journal/blocks.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Set in a path's value, beside the offset of its earliest version. They save the last pass a second look. */
#define CHANGED (UINT64_C(1) << 63)
#define GONE (UINT64_C(1) << 62)
#define ONLY_MODE (UINT64_C(1) << 61) /* That version is live, and still in place. */
#define MADE_REBUILDABLE (UINT64_C(1) << 60)
#define REPLACED (UINT64_C(1) << 59) /* That version is saved, and another file has taken its place. */
#define OFFSET (REPLACED - 1)

enum { MAX_COPIED_INDEX = 1 << 20 };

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
    struct table paths;
    struct table places; /* For each inode left at a recorded path, a version of that path. */
    struct table moves;  /* For each renamed folder whose contents have no versions, its record. */
    struct table seals;  /* For each path, its last seal or reopening. */
    struct table packs;  /* Those that are booked, and the archives. */
    VEC(struct blob) blobs;
    struct nofollow nofollow, elsewhere;
    bool had_files, worth_keeping;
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
    comparison->worth_keeping |=
        record->kind == RECORD_UNDONE || (record->kind == RECORD_NOTE && record->sample != NOTE_HEAD);
    if (record->kind == RECORD_NOTE && record->sample == NOTE_PACK)
        comparison->summary->kept_bytes += record->state.size;
    if (record->kind == RECORD_SEAL || record->kind == RECORD_REOPEN)
        table_put(&comparison->seals, key_of_string(record->path), offset);
    if (record->kind == RECORD_MOVE)
        table_put(&comparison->moves, key_of_string(record->path), offset);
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

/* The record that says where the version's blob is now. */
static bool read_blob(const struct comparison *comparison, const struct record *version, struct record *saved,
                      struct error *error)
{
    return records_at(comparison->entry->log, comparison->blobs.items[version->blob - 1].offset, saved,
                      error);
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
    struct record record;
    struct error ignored;
    const enum keeping keeping = keeping_of(comparison, version);
    if (keeping == KEEPING_LIVE || (keeping == KEEPING_LINK && same_inode))
        return same_inode;
    if (!read_blob(comparison, version, &record, &ignored))
        return false;
    ARENA_SCOPED(arena);
    struct saved_version saved = blob_version(&arena, comparison->entry->path, &record);
    saved.state.size = now->size;
    if (!version_is_saved(&saved))
        return same_inode && time_equal(version->state.ctime, now->ctime);
    FD_SCOPED present = open_now(version->path);
    return version_matches(&saved, present);
}

/* `git branch -d` writes it anew even if nothing in it changes. */
static bool is_git_config(const struct view *view, const char *path)
{
    ARENA_SCOPED(arena);
    return ends_with(path, "/config") && git_file_of(&arena, view, path).kind == GIT_FILE_CONFIG;
}

static bool differs(const struct comparison *comparison, const struct record *version,
                    const struct state *now)
{
    /* A write by this request would have made the link a copy, so whatever changed is not its doing. */
    if (version->keeping == KEEPING_LINK && keeping_of(comparison, version) == KEEPING_LINK &&
        state_same_inode(&version->state, now))
        return false;
    /* Another folder may have taken the place of one that moved away whole. */
    if (S_ISDIR(now->mode) && !state_same_inode(&version->state, now) &&
        table_get(&comparison->moves, key_of_string(version->path)))
        return true;
    struct state before = version->state;
    if (is_git_config(comparison->entry->journal->view, version->path))
        before.mtime = now->mtime;
    return !state_equal(&before, now) || (version->blob && !same_contents(comparison, version, now));
}

static bool is_git_index(const struct view *view, const char *path)
{
    const char *below = view->git_dir ? path_below(path, view->git_dir) : NULL;
    return below && equals(below, "index");
}

/* An undo must tell an index that `git status` has refreshed from one that stages something else. That takes
 * git, and copying a small index for later costs a commit less than starting git now. */
static void remember_index(const struct comparison *comparison, struct record *after)
{
    const int folder = comparison->entry->folder;
    const bool is_small = after->state.size <= MAX_COPIED_INDEX;
    FD_SCOPED index = is_small ? open_now(after->path) : -1;
    FD_SCOPED copy =
        index < 0 ? -1 : openat(folder, FORMAT_INDEX, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (copy >= 0 && blob_copy_bytes(index, copy, after->state.size)) {
        after->flags = FLAG_INDEX_COPIED;
        comparison->summary->kept_bytes += after->state.space;
        return;
    }
    unlinkat(folder, FORMAT_INDEX, 0);
    after->sample = git_index_digest(comparison->entry->journal->view, after->path);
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

/* Whether another request may have moved back a folder that this one renamed whole. What it holds then has no
 * version from before both. */
static bool came_back(const struct comparison *comparison, const struct record *version,
                      const struct state *now)
{
    const struct peers *peers = comparison->entry->peers;
    const struct key key = key_of_string(version->path);
    return S_ISDIR(now->mode) && state_same_inode(&version->state, now) &&
           table_get(&comparison->moves, key) && peers && !peers_always_held(peers, key);
}

/* Another request may have put the path back as it was, and saved this one's work as its own start. */
static bool is_contested(const struct comparison *comparison, const struct record *version, struct key key,
                         bool is_earliest, const struct state *now)
{
    if (version->flags & FLAG_LATE)
        return true;
    const struct peers *peers = comparison->entry->peers;
    const bool only_a_parent =
        S_ISDIR(version->state.mode) && !(version->flags & FLAG_METADATA) && S_ISDIR(now->mode);
    return only_a_parent ? came_back(comparison, version, now)
                         : !is_earliest || (peers && !peers_always_held(peers, key));
}

/* Testing what the request left also lists the files that it wrote. */
static uint64_t marks_of(const struct comparison *comparison, const struct record *version,
                         const struct state *now)
{
    if (!now->mode)
        return GONE;
    const bool rewritten =
        (version->flags & (FLAG_REWRITTEN | FLAG_EXPIRES)) && state_same_inode(&version->state, now);
    const bool rebuildable = (rewritten || !(version->flags & FLAG_METADATA)) &&
                             rebuildable_test(comparison->entry->rebuildable, version->path, now,
                                              rewritten ? AUTHOR_REWRITTEN : AUTHOR_POSSIBLE);
    const bool only_mode =
        keeping_of(comparison, version) == KEEPING_LIVE && !version->sample && blob_intact(version, -1, now);
    const bool is_replaced =
        keeping_of(comparison, version) != KEEPING_LIVE && !state_same_inode(&version->state, now);
    return (rebuildable ? MADE_REBUILDABLE : 0) | (only_mode ? ONLY_MODE : 0) | (is_replaced ? REPLACED : 0);
}

/* If the path is sealed, notes when in `after`. If someone else has changed it since, the sealed state takes
 * the place of the present one, and `*replaced` is set. */
static bool apply_seal(const struct comparison *comparison, struct arena *arena, struct record *after,
                       bool *replaced, struct error *error)
{
    const uint64_t offset = table_get(&comparison->seals, key_of_string(after->path));
    struct record seal = {0};
    if (offset && !records_at(comparison->entry->log, offset, &seal, error))
        return false;
    after->time_ns = seal.time_ns;
    *replaced = seal.kind == RECORD_SEAL && !state_equal(&seal.state, &after->state);
    if (*replaced)
        after->state = state_copy(arena, &seal.state);
    return true;
}

/* The bytes that were sealed may be gone, so the ctime decides. */
static bool differed_at_seal(const struct state *before, const struct state *sealed)
{
    return !state_equal(before, sealed) ||
           (S_ISREG(before->mode) && !time_equal(before->ctime, sealed->ctime));
}

static void note_place(struct comparison *comparison, const struct state *state, uint64_t offset)
{
    if (comparison->had_files && state_is_linkable(state))
        table_put(&comparison->places, key_of_inode(state), offset);
}

static bool compare(void *context, const struct record *version, uint64_t offset, struct error *error)
{
    struct comparison *comparison = context;
    if (version->kind != RECORD_BEFORE)
        return true;
    const struct journal *journal = comparison->entry->journal;
    ARENA_SCOPED(arena);
    struct record after = {.kind = RECORD_AFTER, .path = version->path};
    if (!read_now(&comparison->nofollow, &arena, version->path, &after.state, error))
        return false;
    note_place(comparison, &after.state, offset);
    const struct key key = key_of_string(version->path);
    const uint64_t value = table_get(&comparison->paths, key);
    const bool is_earliest = (value & OFFSET) == offset;
    bool by_seal;
    if (!apply_seal(comparison, &arena, &after, &by_seal, error))
        return false;
    if (by_seal && !table_get(&comparison->places, key_of_inode(&after.state)))
        note_place(comparison, &after.state, offset);
    const bool retimed = S_ISDIR(after.state.mode) && !time_equal(version->state.mtime, after.state.mtime);
    const bool changed = (by_seal ? differed_at_seal(&version->state, &after.state)
                                  : differs(comparison, version, &after.state)) ||
                         (retimed && (version->flags & FLAG_METADATA));
    if (!changed && !retimed && !is_contested(comparison, version, key, is_earliest, &after.state))
        return true;
    if (changed && is_earliest)
        count(comparison->summary, &version->state, &after.state);
    comparison->worth_keeping = true;
    table_put(&comparison->paths, key,
              value | CHANGED |
                  (marks_of(comparison, version, &after.state) &
                   (is_earliest && !by_seal ? UINT64_MAX : ~(ONLY_MODE | REPLACED))));
    if (value & CHANGED)
        return true;
    if (S_ISREG(after.state.mode) && is_git_index(journal->view, after.path))
        remember_index(comparison, &after);
    return records_add(comparison->changes, &after, error);
}

/* Where the request left a file. */
struct left_file {
    struct record after; /* Its path is NULL if that is not known. */
    bool by_seal;        /* Someone else has changed it since. */
};

/* The recorded path at which the request left the inode of `version`. */
static bool find_inode(struct comparison *comparison, struct arena *arena, const struct record *version,
                       struct left_file *left, struct error *error)
{
    const uint64_t offset = table_get(&comparison->places, key_of_inode(&version->state));
    struct record place;
    *left = (struct left_file){0};
    if (!offset)
        return true;
    if (!records_at(comparison->entry->log, offset, &place, error))
        return false;
    left->after.path = arena_string(arena, place.path);
    return read_now(&comparison->elsewhere, arena, left->after.path, &left->after.state, error) &&
           apply_seal(comparison, arena, &left->after, &left->by_seal, error);
}

/* If another request has changed a sealed file, an undo finds the contents in that one's version. */
static bool begins_with(const struct left_file *left, const struct record *live)
{
    const struct state *state = &left->after.state;
    if (left->by_seal && live->sample)
        return state_same_inode(&live->state, state) && state->size >= live->state.size;
    FD_SCOPED fd = live->sample ? open_now(left->after.path) : -1;
    return blob_intact(live, fd, state);
}

static bool locate_live(struct comparison *comparison, struct arena *arena, struct record *version,
                        struct state now, struct error *error)
{
    struct left_file left = {.after = {.state = now, .path = version->path}};
    if (!apply_seal(comparison, arena, &left.after, &left.by_seal, error) ||
        (!state_same_inode(&version->state, &left.after.state) &&
         !find_inode(comparison, arena, version, &left, error)))
        return false;
    if (left.after.path && begins_with(&left, version)) {
        version->keeping = KEEPING_LIVE;
        version->text = left.after.path;
        return true;
    }
    /* A rebuildable file with no blob reads as expired, which stops no undo. A kill may have left part of
     * one. */
    blob_remove(comparison->entry->folder, version);
    version->keeping = version->flags & FLAG_EXPIRES ? KEEPING_COPY : KEEPING_LOST;
    return true;
}

/* Both of these set `*space` only if the blob is whole. */

static void measure_map(struct comparison *comparison, const struct record *saved, uint64_t *space)
{
    ARENA_SCOPED(arena);
    BLOCK_READER_SCOPED(map);
    struct stat status;
    uint64_t packs = 0;
    if (blocks_open(&map, blob_version(&arena, comparison->entry->path, saved).source, true) &&
        blocks_list_packs(&map, &comparison->packs, &packs) && fstat(map.fd, &status) == 0)
        *space = packs + state_sole_space(&status);
}

static bool measure_plain(struct comparison *comparison, const struct record *saved, struct state *now,
                          uint64_t *space)
{
    struct stat status;
    if (fstatat(comparison->entry->folder, blob_name(saved).text, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT;
    *now = state_of(&status);
    /* A kill may have come between turning a link into a copy and the record of that. */
    const bool linked = saved->keeping == KEEPING_LINK && now->inode == saved->state.inode;
    if (S_ISREG(now->mode) &&
        (linked ? now->size == saved->state.size && time_equal(now->mtime, saved->state.mtime)
                : now->size >= blob_offset(saved) + saved->state.size))
        *space = now->space;
    if (saved->keeping == KEEPING_ARCHIVE && *space != UINT64_MAX) {
        *space = table_get(&comparison->packs, key_of_inode(now)) ? 0 : *space;
        table_put(&comparison->packs, key_of_inode(now), true);
    }
    return true;
}

/* Makes sure that nothing outside the journal can change a precious link. */
static bool isolate_link(const struct comparison *comparison, const struct record *saved,
                         const struct state *now)
{
    FD_SCOPED fd = blob_open(comparison->entry->folder, saved);
    if (fd < 0)
        return errno == EACCES;
    return (now->links == 1 && !blob_has_writers(fd)) || blob_detach(comparison->entry->folder, saved, fd);
}

/* Checks a blob, and books its space. */
static bool secure(struct comparison *comparison, struct blob *blob, const struct record *saved,
                   struct error *error)
{
    const bool expires = saved->flags & FLAG_EXPIRES;
    uint64_t space = UINT64_MAX;
    struct state now = {0};
    blob->secured = true;
    if (saved->keeping == KEEPING_BLOCKS)
        measure_map(comparison, saved, &space);
    else if (!measure_plain(comparison, saved, &now, &space))
        return fail_errno(error, "cannot read the saved version of %s", saved->path);
    if (space == UINT64_MAX) {
        if (expires)
            blob_remove(comparison->entry->folder, saved);
        blob->keeping = expires ? KEEPING_COPY : KEEPING_LOST;
        return true;
    }
    *(expires ? &comparison->summary->disposable_bytes : &comparison->summary->kept_bytes) += space;
    if (saved->keeping != KEEPING_LINK || (expires && now.inode == saved->state.inode))
        return true;
    blob->keeping = KEEPING_COPY;
    return expires || isolate_link(comparison, saved, &now) ||
           fail_errno(error, "cannot save a copy of %s", saved->path);
}

static bool settle_contents(struct comparison *comparison, struct arena *arena, struct record *version,
                            const struct state *now, struct error *error)
{
    struct blob *blob = &comparison->blobs.items[version->blob - 1];
    struct record saved;
    if (blob->keeping == KEEPING_LIVE)
        return locate_live(comparison, arena, version, *now, error);
    if (!read_blob(comparison, version, &saved, error) ||
        (!blob->secured && !secure(comparison, blob, &saved, error)))
        return false;
    version->keeping = blob->keeping;
    version->place = saved.place;
    version->text = saved.text ? arena_string(arena, saved.text) : NULL;
    return true;
}

static bool count_if_precious(struct comparison *comparison, struct arena *arena, struct record *version,
                              struct error *error)
{
    if (S_ISDIR(version->state.mode) || (version->flags & FLAG_DISPOSABLE) ||
        version->keeping == KEEPING_LOST || journal_is_in_git(comparison->entry->journal, version->path) ||
        disposable_is_compiled(version->path))
        return true;
    struct left_file left;
    if (!find_inode(comparison, arena, version, &left, error))
        return false;
    if (!left.after.path || !time_equal(left.after.state.mtime, version->state.mtime)) {
        comparison->summary->deleted_precious++;
        version->flags |= FLAG_DELETED;
    }
    return true;
}

/* A writer that is still at work shares the file too. Of a deleted file, undo can spoil nobody's writes. */
static void judge_sharing(const struct comparison *comparison, struct record *version,
                          const struct state *now)
{
    if (!now->mode)
        version->flags &= ~(unsigned)FLAG_SHARED;
    version->flags |= came_back(comparison, version, now) ? FLAG_SHARED : 0;
    /* The processes of a killed request may not have died yet. */
    if (comparison->summary->interrupted || !S_ISREG(now->mode) || !state_same_inode(&version->state, now))
        return;
    FD_SCOPED fd = open_now(version->path);
    if (fd >= 0 && blob_has_writers(fd))
        version->flags |= FLAG_SHARED;
}

static bool write_version(struct comparison *comparison, struct record version, uint64_t value,
                          bool is_earliest, struct error *error)
{
    if (!version.state.mode) {
        version.flags |= value & MADE_REBUILDABLE ? FLAG_DISPOSABLE : 0;
        return records_add(comparison->changes, &version, error);
    }
    if (is_earliest && (value & ONLY_MODE))
        return records_add(comparison->changes, &version, error);
    ARENA_SCOPED(arena);
    struct state now = {0};
    if (!(is_earliest && (value & REPLACED))) {
        if (!(value & GONE) && !read_now(&comparison->nofollow, &arena, version.path, &now, error))
            return false;
        judge_sharing(comparison, &version, &now);
    }
    return (!version.blob || settle_contents(comparison, &arena, &version, &now, error)) &&
           (!(value & GONE) || !is_earliest || count_if_precious(comparison, &arena, &version, error)) &&
           records_add(comparison->changes, &version, error);
}

/* Only if the folder did leave, and its contents got no versions after all. */
static bool write_move(struct comparison *comparison, const struct record *move, uint64_t offset,
                       struct error *error)
{
    ARENA_SCOPED(arena);
    struct state now;
    if (!move->state.mode || table_get(&comparison->moves, key_of_string(move->path)) != offset)
        return true;
    return read_now(&comparison->nofollow, &arena, move->path, &now, error) &&
           (state_same_inode(&move->state, &now) || records_add(comparison->changes, move, error));
}

static bool write_record(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct comparison *comparison = context;
    if (record->kind == RECORD_NOTE)
        return records_add(comparison->changes, record, error);
    if (record->kind == RECORD_MOVE)
        return write_move(comparison, record, offset, error);
    const uint64_t value =
        record->kind == RECORD_BEFORE ? table_get(&comparison->paths, key_of_string(record->path)) : 0;
    return !(value & CHANGED) || write_version(comparison, *record, value, (value & OFFSET) == offset, error);
}

static void release(void *object)
{
    struct comparison *comparison = object;
    table_release(&comparison->paths);
    table_release(&comparison->places);
    table_release(&comparison->moves);
    table_release(&comparison->seals);
    table_release(&comparison->packs);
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
        !records_each(entry->log, compare, comparison, error))
        return false;
    *worth_keeping = comparison->worth_keeping;
    return !*worth_keeping || records_each(entry->log, write_record, comparison, error);
}
