#include "undo/journal/saver.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "git/disposable.h"
#include "undo/journal/blob.h"
#include "undo/journal/blocks.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>

/* An inode's value in the table: the offset of the last record about its contents, above these marks. */
enum { MARK_LIVE = 1, MARK_LINKED = 2, MARK_BITS = 2 };

enum {
    SMALL_FILE = 64 << 10,
    /* Of the small files that only get another mode or move with their folder, so many are copied. */
    MAX_SPARE_COPIES = 16,
    /* After so many touches with a sync each, files are saved ahead: a few for each sync, and more as they
     * are used. So a request that changes one file in each folder wastes little. */
    SINGLE_SYNCS = 16,
    AHEAD_PER_SYNC = 8,
    AHEAD_PER_USE = 2,
    MAX_AHEAD = 1024,
};

bool touch_overwrites(enum touch touch)
{
    return touch == TOUCH_WRITE || touch == TOUCH_REWRITE;
}

bool touch_is_in_place(enum touch touch)
{
    return touch_overwrites(touch) || touch == TOUCH_APPEND || touch == TOUCH_METADATA || touch == TOUCH_MODE;
}

bool saver_made_room(struct saver *saver)
{
    const int cause = errno;
    const bool made = disk_is_full() && space_relieve(&saver->space);
    errno = cause;
    return made;
}

uint64_t saver_append(struct saver *saver, const struct record *record, struct error *error)
{
    uint64_t offset;
    do
        offset = records_append(saver->entry.log, record, error);
    while (!offset && saver_made_room(saver));
    /* A folder is mostly there for its mtime. */
    const bool only_a_parent =
        S_ISDIR(record->state.mode) && record->kind == RECORD_BEFORE && !(record->flags & FLAG_METADATA);
    if (record->state.mode && !only_a_parent && !(record->flags & (FLAG_DISPOSABLE | FLAG_EXPIRES))) {
        sync_note_record(&saver->unsynced);
        saver->unsynced.needs_flush |= !saver->keeps_order || record->state.device != saver->device;
    }
    return offset;
}

bool saver_sync(struct saver *saver, enum touch touch, struct error *error)
{
    struct sync_batch *batch = &saver->unsynced;
    const bool reuses_blocks = touch == TOUCH_WRITE && (batch->has_only_copy || batch->awaits_flush);
    if (!reuses_blocks && !(touch == TOUCH_REWRITE && batch->has_only_copy) && !sync_is_due(batch))
        return true;
    batch->needs_flush |= reuses_blocks;
    saver->synced_to = saver->entry.log->end;
    return sync_commit(batch, saver->entry.journal->view->state, saver->entry.log->fd) ||
           fail_errno(error, "cannot sync %s", saver->entry.log->name);
}

static uint64_t append_contents(struct saver *saver, const struct record *record, struct error *error)
{
    const uint64_t offset = saver_append(saver, record, error);
    if (!offset)
        return 0;
    const uint64_t marks = record->keeping == KEEPING_LIVE   ? MARK_LIVE
                           : record->keeping == KEEPING_LINK ? MARK_LINKED
                                                             : 0;
    saver->watchful |= marks != 0;
    table_put(&saver->inodes, key_of_inode(&record->state), offset << MARK_BITS | marks);
    if (record->keeping == KEEPING_BLOCKS)
        table_put(&saver->bases, key_of_string(record->path), offset);
    return offset;
}

bool saver_is_live(const struct saver *saver, const struct state *state)
{
    return S_ISREG(state->mode) && (table_get(&saver->inodes, key_of_inode(state)) & MARK_LIVE);
}

/* Opens the file that `state` describes, and brings `state` up to date. */
static int open_file(const char *path, struct state *state, struct error *error)
{
    int fd = nofollow_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0) {
        struct state now = state_of(&status);
        if (S_ISREG(now.mode) && state_same_inode(state, &now)) {
            now.group = state->group;
            now.attributes = state->attributes;
            *state = now;
            return fd;
        }
        errno = ESTALE;
    }
    if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)
        errno = ESTALE;
    error_set(error, true, "cannot read %s to save it", path);
    fd_close(&fd);
    return fd;
}

/* Timestamps are coarse: a change in the same tick as the last one would not show. */
static bool is_settled(const struct state *state)
{
    const uint64_t tick = state->ctime.tv_nsec ? NS_PER_SECOND / 20 : 2 * (uint64_t)NS_PER_SECOND;
    return clock_ns_of(state->ctime) + tick < clock_epoch_ns();
}

/* The contents of one file, on their way into a blob. */
struct saving {
    struct saver *saver;
    struct record *record;
    struct arena *arena; /* For the record's label. */
    struct error *error;
    const char *place; /* Where the file is. */
    enum touch touch;
    int fd; /* Negative only if it is to be linked. */
    bool has_writers, has_base;
    enum claim claim; /* The last answer. */
    uint64_t claimed; /* In all. */
};

static struct space_need need_of(const struct saving *saving, uint64_t bytes, bool copying)
{
    const struct record *record = saving->record;
    return (struct space_need){bytes, record->state.space, record->flags & FLAG_EXPIRES, copying,
                               saving->has_base ||
                                   journal_is_in_git(saving->saver->entry.journal, record->path)};
}

static bool claim(struct saving *saving, uint64_t bytes, bool copying)
{
    saving->claim = space_claim(&saving->saver->space, need_of(saving, bytes, copying), saving->error);
    saving->claimed += saving->claim == CLAIM_GRANTED ? bytes : 0;
    return saving->claim == CLAIM_GRANTED;
}

static void unclaim(struct saving *saving)
{
    space_return(&saving->saver->space, need_of(saving, saving->claimed, false));
    saving->claimed = 0;
}

static bool claim_block(void *saving, uint64_t bytes)
{
    return claim(saving, bytes, true);
}

/* The last large blob of the path: this request's, or else an earlier one's. */
static bool open_base(const struct saving *saving, struct block_reader *base)
{
    const struct open_entry *entry = &saving->saver->entry;
    const uint64_t offset = table_get(&saving->saver->bases, key_of_string(saving->record->path));
    struct record last;
    const bool is_own = offset && records_at(entry->log, offset, &last, saving->error) &&
                        !((last.flags ^ saving->record->flags) & FLAG_EXPIRES);
    const struct saved_version found = is_own ? blob_version(saving->arena, entry->path, &last)
                                              : blob_find_base(saving->arena, entry->journal, saving->record);
    return found.source && blocks_open(base, found.source, found.in_blocks);
}

static bool store_blocks(struct saving *saving, struct block_reader *base)
{
    struct record *record = saving->record;
    /* A first version needs all its space, so it is refused before the work and not after. */
    if (!base && !claim(saving, record->state.space, true))
        return false;
    unclaim(saving);
    record->keeping = KEEPING_BLOCKS;
    saving->has_base = base;
    const struct blob_name name = blob_name(record);
    FD_SCOPED folder = blob_open_folder(saving->saver->entry.folder, record);
    const uint64_t max_age = saving->saver->entry.journal->config->undo.keep_days * SECONDS_PER_DAY;
    return folder >= 0 &&
           blocks_save(&(struct block_job){saving->fd, record->state.size, folder, path_name(name.text), base,
                                           max_age, claim_block, saving});
}

static bool store_copy(struct saving *saving)
{
    struct saver *saver = saving->saver;
    struct record *record = saving->record;
    record->keeping = KEEPING_COPY;
    FD_SCOPED copy =
        claim(saving, record->state.space, true) ? blob_copy(saver->entry.folder, record, saving->fd) : -1;
    record->sample = copy >= 0 ? blob_sample(copy, record->state.size) : 0;
    if (copy >= 0 && ((record->flags & FLAG_EXPIRES) || sync_add(&saver->unsynced, &copy)))
        return true;
    record->sample = 0;
    blob_remove(saver->entry.folder, record);
    return false;
}

static bool store_in_archive(struct saving *saving)
{
    struct saver *saver = saving->saver;
    struct record *record = saving->record;
    struct sync_batch *batch = &saver->unsynced;
    bool is_new = false;
    record->keeping = KEEPING_ARCHIVE;
    const bool is_stored = claim(saving, record->state.space, true) &&
                           blob_archive(saver->entry.folder, record, saving->fd, &saver->archive, &is_new);
    if (is_new)
        batch->has_archive = false;
    if (!is_stored || batch->has_archive)
        return is_stored;
    FD_SCOPED archive = fcntl(saver->archive.fd, F_DUPFD_CLOEXEC, 0);
    batch->has_archive = archive >= 0 && sync_add(batch, &archive);
    return batch->has_archive;
}

/* A rebuildable copy may have to go alone, and git reads a saved index where it lies. */
static bool suits_archive(const struct saving *saving)
{
    const struct record *record = saving->record;
    return record->state.size <= BLOB_MAX_ARCHIVED && !(record->flags & FLAG_EXPIRES) &&
           !equals(path_name(record->path), "index");
}

/* A link is the file itself, so nothing may be left that can write to it, and undo must be able to read it.
 */
static bool may_link(const struct saving *saving)
{
    const struct record *record = saving->record;
    return saving->touch == TOUCH_NAME && !saving->has_writers && (record->state.mode & S_IRUSR) &&
           record->state.device == saving->saver->device &&
           (record->state.links == 1 || (record->flags & FLAG_EXPIRES));
}

static bool store_link(struct saving *saving)
{
    struct record *record = saving->record;
    const struct open_entry *entry = &saving->saver->entry;
    record->keeping = KEEPING_LINK;
    /* A rebuildable file needs no label, but ext4 is much slower to fill a folder with short names. */
    record->text = blob_label(saving->arena, entry->journal, saving->place);
    if (claim(saving, record->state.space, false) && blob_link(entry->folder, record, saving->place))
        return true;
    record->text = NULL;
    return false;
}

/* A build's output is seldom like its last version, and git replaces its files whole. */
static bool suits_blocks(const struct saving *saving)
{
    const struct record *record = saving->record;
    return record->state.size > BLOB_MAX_PLAIN &&
           !journal_is_in_git(saving->saver->entry.journal, record->path) &&
           (!(record->flags & FLAG_EXPIRES) || saving->touch == TOUCH_WRITE);
}

static bool try_store(struct saving *saving)
{
    BLOCK_READER_SCOPED(reader);
    struct block_reader *base = suits_blocks(saving) && open_base(saving, &reader) ? &reader : NULL;
    saving->claim = CLAIM_GRANTED;
    /* A file that is saved by rename again and again is cheaper as blocks. */
    if (may_link(saving) && !(base && blocks_resemble(base, saving->fd, saving->record->state.size))) {
        if (store_link(saving))
            return true;
        if (saving->claim != CLAIM_GRANTED || saving->fd < 0)
            return false;
        unclaim(saving);
    }
    if (!saving->has_writers && is_settled(&saving->record->state))
        saving->record->flags |= FLAG_SETTLED;
    /* A plain copy also takes a file that shrinks meanwhile. */
    if (suits_archive(saving) && store_in_archive(saving))
        return true;
    if (saving->claim != CLAIM_GRANTED)
        return false;
    unclaim(saving);
    return suits_blocks(saving) ? store_blocks(saving, base) : store_copy(saving);
}

/* git's own files and a compiler's output are not worth a sync of their own. */
static void note_only_copy(const struct saving *saving)
{
    struct saver *saver = saving->saver;
    const struct record *record = saving->record;
    if ((record->flags & FLAG_EXPIRES) || record->text ||
        journal_is_in_git(saver->entry.journal, record->path) || disposable_is_compiled(record->path))
        return;
    saver->unsynced.has_only_copy = true;
    saver->unsynced.syncs_each = !saver->keeps_order;
    saver->watchful |= !touch_overwrites(saving->touch);
    const bool deletes = saving->touch == TOUCH_NAME && record->state.links == 1;
    if (deletes)
        sync_make_due(&saver->unsynced);
    saver->single_syncs += deletes || touch_overwrites(saving->touch);
}

/* A rebuildable version for which there is no room is recorded as a copy that has expired. */
static bool store(struct saving *saving)
{
    struct record *record = saving->record;
    const bool expires = record->flags & FLAG_EXPIRES;
    record->sample = 0;
    while (!try_store(saving)) {
        const int cause = errno;
        unclaim(saving);
        errno = saving->claim == CLAIM_GRANTED ? cause : ENOSPC;
        record->keeping = expires ? KEEPING_COPY : KEEPING_LOST;
        if (saving->claim == CLAIM_SKIP || (expires && disk_is_full()))
            return true;
        if (saving->claim == CLAIM_REFUSED)
            return false;
        if (!saver_made_room(saving->saver))
            return fail_errno(saving->error, "cannot save a copy of %s", record->path);
    }
    note_only_copy(saving);
    return true;
}

/* Saves live contents. If someone else has changed them they stay as they are, to be found lost at the end.
 */
static bool save_live(struct saver *saver, const struct record *live, const char *path, enum touch touch,
                      struct error *error)
{
    ARENA_SCOPED(arena);
    struct record saved = {.kind = RECORD_SAVED,
                           .flags = live->flags & FLAG_EXPIRES,
                           .blob = live->blob,
                           .state = live->state,
                           .path = path};
    saved.state.attributes = NULL;
    FD_SCOPED fd = open_file(path, &saved.state, error);
    if (fd < 0)
        return errno == ESTALE;
    if (!blob_intact(live, fd, &saved.state))
        return true;
    if (store(&(struct saving){saver, &saved, &arena, error, path, touch, fd,
                               .has_writers = blob_has_writers(fd)}) &&
        append_contents(saver, &saved, error))
        return true;
    blob_remove(saver->entry.folder, &saved);
    return false;
}

static bool detach_link(struct saver *saver, const struct record *link, struct error *error)
{
    const int folder = saver->entry.folder;
    FD_SCOPED fd = blob_open(folder, link);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return errno == ENOENT || fail_errno(error, "cannot read the saved version of %s", link->path);
    const struct state now = state_of(&status);
    if (!blob_intact(link, fd, &now))
        return true;
    while (!blob_detach(folder, link, fd))
        if (!saver_made_room(saver))
            return fail_errno(error, "cannot save a copy of %s", link->path);
    struct record saved = *link;
    saved.kind = RECORD_SAVED;
    saved.keeping = KEEPING_COPY;
    return append_contents(saver, &saved, error) != 0;
}

/* Whether a touch that destroys none of the file's bytes should copy it all the same. That lets a forced
 * undo restore it, whatever happens to it outside safesh. */
static bool gets_spare_copy(struct saver *saver, const struct record *version, enum touch touch)
{
    const bool is_capped = touch == TOUCH_MODE || touch == TOUCH_CARRY;
    return version->state.size <= SMALL_FILE && !(version->flags & FLAG_EXPIRES) &&
           (!is_capped || saver->spare_copies++ < MAX_SPARE_COPIES);
}

static bool stays_live(struct saver *saver, const struct record *live, enum touch touch)
{
    if (touch == TOUCH_APPEND || touch == TOUCH_METADATA)
        return live->sample;
    return touch == TOUCH_MODE || (touch == TOUCH_ALIAS && !gets_spare_copy(saver, live, touch));
}

bool saver_guard(struct saver *saver, const char *path, const struct state *state, enum touch touch,
                 struct error *error)
{
    const uint64_t value = S_ISREG(state->mode) ? table_get(&saver->inodes, key_of_inode(state)) : 0;
    struct record last;
    /* A delete leaves no labelled link if the file was copied earlier, so that copy must be on disk. */
    if (touch == TOUCH_NAME && saver->unsynced.has_only_copy && !(value & (MARK_LIVE | MARK_LINKED)) &&
        value && value >> MARK_BITS >= saver->synced_to)
        sync_make_due(&saver->unsynced);
    if (!(value & (MARK_LIVE | MARK_LINKED)) || touch == TOUCH_CARRY)
        return true;
    if (!records_at(saver->entry.log, value >> MARK_BITS, &last, error))
        return false;
    /* rustc links each object file that it reuses back to the name that it has just removed. */
    if (last.keeping == KEEPING_LINK)
        return touch == TOUCH_NAME || (touch == TOUCH_ALIAS && (last.flags & FLAG_EXPIRES)) ||
               detach_link(saver, &last, error);
    return stays_live(saver, &last, touch) || !path || save_live(saver, &last, path, touch, error);
}

/* Whether the blob of the inode's last record holds what the open file holds now. */
static bool still_serves(const struct saving *saving, const struct record *last)
{
    const struct record *version = saving->record;
    if (last->keeping == KEEPING_LOST || last->keeping == KEEPING_NONE ||
        (last->flags & ~version->flags & FLAG_EXPIRES))
        return false;
    if (last->keeping == KEEPING_LIVE || last->keeping == KEEPING_LINK)
        return blob_intact(last, saving->fd, &version->state);
    if (last->state.size != version->state.size || !time_equal(last->state.mtime, version->state.mtime))
        return false;
    if ((last->flags & FLAG_SETTLED) && !saving->has_writers &&
        time_equal(last->state.ctime, version->state.ctime))
        return true;
    const struct saved_version saved = blob_version(saving->arena, saving->saver->entry.path, last);
    return version_matches(&saved, saving->fd);
}

static void share_blob(const struct saving *saving, const struct record *last)
{
    struct record *version = saving->record;
    version->keeping = last->keeping;
    version->blob = last->blob;
    version->place = last->place;
    version->text = last->text ? arena_string(saving->arena, last->text) : NULL;
    version->flags =
        (version->flags & ~(unsigned)FLAG_EXPIRES) | (last->flags & (FLAG_EXPIRES | FLAG_SETTLED));
    version->sample = last->sample ? blob_sample(saving->fd, version->state.size) : 0;
    if (!(last->flags & FLAG_AHEAD))
        return;
    saving->saver->ahead_credit += AHEAD_PER_USE;
    /* A write in place may come long after the open, when only the version's own record would count. */
    saving->saver->unsynced.needs_flush |= saving->touch == TOUCH_WRITE;
    if (clock_epoch_ns() - last->time_ns > SAVER_AHEAD_SECONDS * (uint64_t)NS_PER_SECOND)
        note_only_copy(saving); /* The version itself has to be on disk. */
}

/* The quick ways, for a file that the request meets for the first time. */
static bool keep_unopened(struct saving *saving)
{
    struct record *version = saving->record;
    const enum touch touch = saving->touch;
    if ((touch == TOUCH_MODE || touch == TOUCH_CARRY || touch == TOUCH_ALIAS) &&
        !gets_spare_copy(saving->saver, version, touch)) {
        version->keeping = KEEPING_LIVE;
        return true;
    }
    /* A rebuildable link is checked when it is read, by its size and mtime. */
    return (version->flags & FLAG_EXPIRES) && may_link(saving) && store(saving);
}

/* Gives the version its contents: those of an earlier one if they serve, or else new ones. */
static bool find_contents(struct saving *saving, bool first)
{
    struct saver *saver = saving->saver;
    struct record *version = saving->record, last;
    const uint64_t known = table_get(&saver->inodes, key_of_inode(&version->state));
    version->blob = saver->blobs + 1;
    if (!known && version->state.size && keep_unopened(saving))
        return true;
    FD_SCOPED fd = saving->fd = open_file(saving->place, &version->state, saving->error);
    if (fd < 0 || (known && !records_at(saver->entry.log, known >> MARK_BITS, &last, saving->error)))
        return false;
    saving->has_writers = blob_has_writers(fd);
    /* Otherwise the writer may be this request. */
    if (saving->has_writers && first && (!known || (last.flags & FLAG_AHEAD)))
        version->flags |= FLAG_SHARED;
    if (version->state.size == 0) {
        version->keeping = KEEPING_NONE;
        version->blob = 0;
        return true;
    }
    if (known && still_serves(saving, &last)) {
        share_blob(saving, &last);
        return true;
    }
    version->keeping = KEEPING_LIVE;
    if ((saving->touch == TOUCH_APPEND || saving->touch == TOUCH_METADATA) &&
        !gets_spare_copy(saver, version, saving->touch))
        version->sample = blob_sample(fd, version->state.size);
    return version->sample || store(saving);
}

/* Only from the room that is reserved already, so that a guess never fills the journal. A failure only costs
 * the file's touch a sync. */
static void save_ahead(struct saver *saver, const char *path)
{
    ARENA_SCOPED(arena);
    struct error ignored;
    struct record ahead = {RECORD_SAVED, clock_epoch_ns(), FLAG_AHEAD, .blob = saver->blobs + 1,
                           .path = path};
    const struct state *state = &ahead.state;
    if (!nofollow_state_of(&arena, path, &ahead.state, &ignored) || !S_ISREG(state->mode) || !state->size)
        return;
    FD_SCOPED fd = open_file(path, &ahead.state, &ignored);
    if (fd < 0 || state->size > BLOB_MAX_PLAIN || state->space > saver->space.granted_kept ||
        table_get(&saver->inodes, key_of_inode(state)) || blob_has_writers(fd))
        return;
    if (store(&(struct saving){saver, &ahead, &arena, &ignored, path, TOUCH_ALIAS, .fd = fd}) &&
        append_contents(saver, &ahead, &ignored))
        saver->blobs++;
    else
        blob_remove(saver->entry.folder, &ahead);
}

static void save_folder_ahead(struct saver *saver, const char *place, dev_t device)
{
    ARENA_SCOPED(arena);
    const char *folder = path_parent(&arena, place);
    DIR *stream = journal_root_of(saver->entry.journal, folder) ? folder_open(folder) : NULL;
    if (!stream)
        return;
    saver->ahead_credit = MIN(saver->ahead_credit + AHEAD_PER_SYNC, MAX_AHEAD);
    for (const struct dirent *item; saver->ahead_credit && (item = readdir(stream));) {
        if (item->d_type == DT_DIR || table_get(&saver->inodes, (struct key){device, item->d_ino}))
            continue;
        saver->ahead_credit--;
        save_ahead(saver, path_join(&arena, folder, item->d_name));
    }
    closedir(stream);
}

uint64_t saver_keep(struct saver *saver, struct record *version, const char *place, enum touch touch,
                    bool first, struct error *error)
{
    ARENA_SCOPED(arena);
    const uint64_t single_syncs = saver->single_syncs;
    if (!saver_guard(saver, place, &version->state, touch, error) ||
        !find_contents(&(struct saving){saver, version, &arena, error, place, touch, .fd = -1}, first))
        return 0;
    /* After the copy, so that of all requests' versions the earliest was taken before any of them wrote. */
    if (!version->time_ns)
        version->time_ns = clock_epoch_ns();
    const uint64_t offset = append_contents(saver, version, error);
    if (version->blob > saver->blobs && offset)
        saver->blobs++;
    else if (version->blob > saver->blobs)
        blob_remove(saver->entry.folder, version);
    version->text = NULL;
    if (offset && saver->single_syncs > MAX(single_syncs, SINGLE_SYNCS))
        save_folder_ahead(saver, place, version->state.device);
    return offset;
}
