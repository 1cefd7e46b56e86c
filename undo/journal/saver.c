#include "undo/journal/saver.h"

#include "base/clock.h"
#include "base/file.h"
#include "undo/journal/blob.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>

/* An inode's value in the table: the offset of the last record about its contents, above these marks. */
enum { MARK_SAFE = 1, MARK_MANY_NAMES = 2, MARK_ALTERED = 4, MARK_BITS = 3 };

/* Copied at any touch, so that it can be restored whatever happens to it later. */
enum { SMALL_FILE = 64 << 10 };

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
    return offset;
}

static bool is_in_place(enum touch touch)
{
    return touch == TOUCH_WRITE || touch == TOUCH_APPEND || touch == TOUCH_METADATA;
}

static uint64_t append_contents(struct saver *saver, const struct record *record, struct error *error)
{
    const uint64_t offset = saver_append(saver, record, error);
    if (!offset)
        return 0;
    const struct key key = key_of_inode(&record->state);
    uint64_t marks = table_get(&saver->inodes, key) & (MARK_MANY_NAMES | MARK_ALTERED);
    if (record->keeping != KEEPING_LIVE && record->keeping != KEEPING_LINK)
        marks |= MARK_SAFE;
    if (record->kind == RECORD_BEFORE && record->state.links > 1)
        marks |= MARK_MANY_NAMES;
    saver->watchful |= marks != MARK_SAFE;
    table_put(&saver->inodes, key, offset << MARK_BITS | marks);
    return offset;
}

/* Has the other names of the inode looked for at the end. */
static bool note_altered(struct saver *saver, const struct state *state, enum touch touch,
                         struct error *error)
{
    const uint64_t value = table_get(&saver->inodes, key_of_inode(state));
    if (!is_in_place(touch) || (value & (MARK_MANY_NAMES | MARK_ALTERED)) != MARK_MANY_NAMES)
        return true;
    if (!saver_append(saver, &(struct record){.kind = RECORD_ALTERED, .state = *state}, error))
        return false;
    table_put(&saver->inodes, key_of_inode(state), value | MARK_ALTERED);
    return true;
}

/* Opens the file that `state` describes, and brings `state` up to date. */
static int open_file(const char *path, struct state *state, struct error *error)
{
    int fd = nofollow_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0) {
        const struct state now = state_of(&status);
        if (S_ISREG(now.mode) && state_same_inode(state, &now)) {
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

/* A link is the file itself, so nothing may be left that can write to it, and undo must be able to read it.
 */
static bool may_link(const struct record *record, enum touch touch, bool has_writers)
{
    return touch == TOUCH_NAME && !has_writers && (record->state.mode & S_IRUSR) &&
           (record->state.links == 1 || (record->flags & FLAG_EXPIRES));
}

/* A disposable file for which there is no room is recorded as a copy that has expired. */
static bool store(struct saver *saver, struct record *record, int fd, enum touch touch, bool has_writers,
                  struct error *error)
{
    const int folder = saver->entry.folder;
    const bool expires = record->flags & FLAG_EXPIRES;
    const bool linking = may_link(record, touch, has_writers) && record->state.device == saver->device;
    const enum claim claim = space_claim(&saver->space, record->state.size, expires, !linking, error);
    record->keeping = KEEPING_COPY;
    record->sample = 0;
    if (claim != CLAIM_GRANTED) {
        errno = ENOSPC;
        return claim == CLAIM_SKIP;
    }
    if (linking && blob_link(folder, record, fd)) {
        record->keeping = KEEPING_LINK;
        return true;
    }
    if (!has_writers && is_settled(&record->state))
        record->flags |= FLAG_SETTLED;
    while (!blob_copy(folder, record, fd) && !(expires && disk_is_full()))
        if (!saver_made_room(saver))
            return fail_errno(error, "cannot save a copy of %s", record->path);
    return true;
}

/* Saves live contents. If someone else has changed them they stay as they are, to be found lost at the end.
 */
static bool save_live(struct saver *saver, const struct record *live, const char *path, enum touch touch,
                      struct error *error)
{
    struct record saved = {.kind = RECORD_SAVED,
                           .flags = live->flags & FLAG_EXPIRES,
                           .blob = live->blob,
                           .state = live->state,
                           .path = path};
    FD_SCOPED fd = open_file(path, &saved.state, error);
    if (fd < 0)
        return errno == ESTALE;
    if (!blob_intact(live, fd, &saved.state))
        return true;
    if (store(saver, &saved, fd, touch, blob_has_writers(fd), error) && append_contents(saver, &saved, error))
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

bool saver_guard(struct saver *saver, const char *path, const struct state *state, enum touch touch,
                 struct error *error)
{
    const uint64_t value = state_is_linkable(state) ? table_get(&saver->inodes, key_of_inode(state)) : 0;
    if (!value || touch == TOUCH_CARRY)
        return true;
    struct record last;
    if (!note_altered(saver, state, touch, error))
        return false;
    if ((value & MARK_SAFE) || !S_ISREG(state->mode))
        return true;
    if (!records_at(saver->entry.log, value >> MARK_BITS, &last, error))
        return false;
    if (last.keeping == KEEPING_LINK)
        return touch == TOUCH_NAME || detach_link(saver, &last, error);
    const bool stays_live = last.sample && (touch == TOUCH_APPEND || touch == TOUCH_METADATA);
    return stays_live || !path || save_live(saver, &last, path, touch, error);
}

/* Whether the blob of the inode's last record holds what the open file holds now. */
static bool still_serves(const struct record *last, const struct record *version, int fd, bool has_writers)
{
    if (last->keeping == KEEPING_LIVE)
        return blob_intact(last, fd, &version->state);
    if (last->flags & ~version->flags & FLAG_EXPIRES)
        return false;
    if (last->keeping == KEEPING_LINK)
        return blob_intact(last, fd, &version->state);
    return (last->flags & FLAG_SETTLED) && !has_writers &&
           time_equal(last->state.ctime, version->state.ctime) && state_equal(&last->state, &version->state);
}

/* Gives `version` its contents: those of an earlier one if they serve, or else new ones. */
static bool find_contents(struct saver *saver, struct record *version, enum touch touch, bool first,
                          struct error *error)
{
    const uint64_t known = table_get(&saver->inodes, key_of_inode(&version->state));
    struct record last;
    FD_SCOPED fd = open_file(version->path, &version->state, error);
    if (fd < 0 || (known && !records_at(saver->entry.log, known >> MARK_BITS, &last, error)))
        return false;
    const bool has_writers = blob_has_writers(fd);
    if (has_writers && first && !known) /* Otherwise the writer may be this request. */
        version->flags |= FLAG_SHARED;
    if (version->state.size == 0)
        return true;
    if (known && still_serves(&last, version, fd, has_writers)) {
        version->keeping = last.keeping;
        version->blob = last.blob;
        version->flags =
            (version->flags & ~(unsigned)FLAG_EXPIRES) | (last.flags & (FLAG_EXPIRES | FLAG_SETTLED));
        version->sample = last.sample ? blob_sample(fd, version->state.size) : 0;
        return true;
    }
    version->blob = saver->blobs + 1;
    version->keeping = KEEPING_LIVE;
    if ((touch == TOUCH_APPEND || touch == TOUCH_METADATA) && version->state.size > SMALL_FILE)
        version->sample = blob_sample(fd, version->state.size);
    return version->sample || store(saver, version, fd, touch, has_writers, error);
}

uint64_t saver_keep(struct saver *saver, struct record *version, enum touch touch, bool first,
                    struct error *error)
{
    /* Another name of the inode may be precious. */
    if ((version->flags & FLAG_DISPOSABLE) && !(is_in_place(touch) && version->state.links > 1))
        version->flags |= FLAG_EXPIRES;
    if (!saver_guard(saver, version->path, &version->state, touch, error))
        return 0;
    if (touch == TOUCH_CARRY && !table_get(&saver->inodes, key_of_inode(&version->state))) {
        version->keeping = version->state.size ? KEEPING_LIVE : KEEPING_NONE;
        version->blob = version->state.size ? saver->blobs + 1 : 0;
    } else if (!find_contents(saver, version, touch, first, error)) {
        return 0;
    }
    /* After the copy, so that of all requests' versions the earliest was taken before any of them wrote. */
    version->time_ns = clock_epoch_ns();
    const uint64_t offset = append_contents(saver, version, error);
    if (version->blob > saver->blobs && offset)
        saver->blobs++;
    else if (version->blob > saver->blobs)
        blob_remove(saver->entry.folder, version);
    return offset && note_altered(saver, &version->state, touch, error) ? offset : 0;
}

bool saver_keep_node(struct saver *saver, const struct record *version, enum touch touch, struct error *error)
{
    if (!state_is_linkable(&version->state))
        return saver_append(saver, version, error) != 0;
    const bool written = version->state.links > 1 ? append_contents(saver, version, error)
                                                  : saver_append(saver, version, error);
    return written && note_altered(saver, &version->state, touch, error);
}
