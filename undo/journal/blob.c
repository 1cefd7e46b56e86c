#include "undo/journal/blob.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/memfile.h"
#include "base/path.h"
#include "base/table.h"
#include "undo/journal/blocks.h"
#include "undo/journal/nofollow.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { CHUNK = 32 << 10, MAX_LABEL = NAME_MAX - 21 };
static_assert((int)BLOB_MAX_ARCHIVED <= CHUNK, "the sample of an archived blob is of all its bytes");

#define BASES "bases"
/* Stands for a slash in a label. */
#define LABEL_SLASH '^'

static const char *blob_folder_of(const struct record *record)
{
    return record->flags & FLAG_EXPIRES ? JOURNAL_DISPOSABLE : JOURNAL_KEPT;
}

struct blob_name blob_name(const struct record *record)
{
    const bool labelled = record->keeping != KEEPING_LIVE && record->text && *record->text;
    struct blob_name name;
    if (record->keeping == KEEPING_ARCHIVE) {
        snprintf(name.text, sizeof name.text, "%s/a%" PRIu64, blob_folder_of(record),
                 record->place / ARCHIVE_BYTES);
        return name;
    }
    snprintf(name.text, sizeof name.text, "%s/%s%" PRIu64 "%s%.*s", blob_folder_of(record),
             record->keeping == KEEPING_BLOCKS ? (char[]){PREFIX_MAP, '\0'} : "", record->blob,
             labelled ? "," : "", MAX_LABEL, labelled ? record->text : "");
    return name;
}

static char *with_replaced(struct arena *arena, const char *string, char from, char to)
{
    char *copy = arena_string(arena, string);
    for (char *at = copy; (at = strchr(at, from)); at++)
        *at = to;
    return copy;
}

const char *blob_label(struct arena *arena, const struct journal *journal, const char *path)
{
    path = path_from(path, journal->view->workspace);
    return strlen(path) > MAX_LABEL || strchr(path, LABEL_SLASH)
               ? NULL
               : with_replaced(arena, path, '/', LABEL_SLASH);
}

const char *blob_path_of_label(struct arena *arena, const struct journal *journal, const char *label)
{
    return path_join(arena, journal->view->workspace, with_replaced(arena, label, LABEL_SLASH, '/'));
}

/* After a failure to make a blob: whether its folder was missing, and is now there. */
static bool made_blob_folder(int folder, const struct record *record)
{
    return errno == ENOENT && mkdirat(folder, blob_folder_of(record), 0700) == 0;
}

bool blob_link(int folder, const struct record *record, const char *path)
{
    while (linkat(AT_FDCWD, path, folder, blob_name(record).text, 0) != 0)
        if (!made_blob_folder(folder, record))
            return false;
    return true;
}

/* copy_file_range makes a reflink where it can, but works only within one filesystem. */
static bool copy_range(int from, off_t offset, off_t end, int to)
{
    while (offset < end && copy_file_range(from, &offset, to, NULL, (size_t)(end - offset), 0) > 0)
        continue;
    ssize_t sent = 1;
    while (offset < end && sent > 0)
        sent = TEMP_FAILURE_RETRY(sendfile(to, from, &offset, (size_t)(end - offset)));
    return sent >= 0;
}

bool blob_copy_bytes(int from, int to, uint64_t size)
{
    struct stat status;
    if (fstat(from, &status) != 0)
        return false;
    const off_t end = (off_t)MIN(size, (uint64_t)status.st_size);
    for (off_t data, hole = 0; hole < end;) {
        if (!fd_next_data(from, hole, &data, &hole))
            return false;
        if (data >= end)
            return ftruncate(to, end) == 0;
        if (lseek(to, data, SEEK_SET) < 0 || !copy_range(from, data, MIN(hole, end), to))
            return false;
    }
    return true;
}

void blob_remove(int folder, const struct record *record)
{
    const int cause = errno;
    if (record->keeping != KEEPING_ARCHIVE)
        unlinkat(folder, blob_name(record).text, 0);
    errno = cause;
}

static int create(int folder, const struct record *record)
{
    int fd;
    while ((fd = openat(folder, blob_name(record).text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) < 0)
        if (!made_blob_folder(folder, record))
            break;
    return fd;
}

int blob_copy(int folder, const struct record *record, int fd)
{
    int copy = create(folder, record);
    if (copy >= 0 && !blob_copy_bytes(fd, copy, record->state.size)) {
        blob_remove(folder, record);
        fd_close(&copy);
    }
    return copy;
}

static uint64_t hash_into(uint64_t hash, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, MIN(8, length - at));
        hash = key_hash((struct key){hash, word});
    }
    return hash;
}

uint64_t blob_offset(const struct record *record)
{
    return record->keeping == KEEPING_ARCHIVE ? record->place % ARCHIVE_BYTES : 0;
}

bool blob_archive(int folder, struct record *record, int fd, struct archive *archive, bool *is_new)
{
    char bytes[BLOB_MAX_ARCHIVED];
    const size_t size = record->state.size;
    if (size > sizeof bytes || !fd_read_at(fd, bytes, size, 0))
        return false;
    /* A full one is left with a byte to spare, so that `end` still lies in it. */
    *is_new = archive->fd < 0 || archive->end % ARCHIVE_BYTES + size >= ARCHIVE_BYTES;
    record->place = *is_new ? (archive->end / ARCHIVE_BYTES + 1) * ARCHIVE_BYTES : archive->end;
    if (*is_new) {
        fd_close(&archive->fd);
        *archive = (struct archive){create(folder, record), record->place};
    }
    if (archive->fd < 0 || !fd_write_at(archive->fd, bytes, size, (off_t)blob_offset(record)))
        return false;
    archive->end += size;
    record->sample = hash_into(size, bytes, size) | 1;
    return true;
}

int blob_open(int folder, const struct record *record)
{
    return openat(folder, blob_name(record).text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
}

int blob_open_folder(int folder, const struct record *record)
{
    int fd;
    while ((fd = openat(folder, blob_folder_of(record), O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
        if (!made_blob_folder(folder, record))
            break;
    return fd;
}

bool blob_detach(int folder, const struct record *record, int fd)
{
    const struct record temporary = {.flags = record->flags, .keeping = KEEPING_COPY, .state = record->state};
    blob_remove(folder, &temporary);
    FD_SCOPED copy = blob_copy(folder, &temporary, fd);
    return copy >= 0 && ((record->flags & FLAG_EXPIRES) || fdatasync(copy) == 0) &&
           renameat(folder, blob_name(&temporary).text, folder, blob_name(record).text) == 0;
}

struct saved_version blob_version(struct arena *arena, const char *folder, const struct record *record)
{
    return (struct saved_version){.time_ns = record->time_ns,
                                  .state = record->state,
                                  .contents = CONTENTS_SAVED,
                                  .source = path_join(arena, folder, blob_name(record).text),
                                  .offset = blob_offset(record),
                                  .in_blocks = record->keeping == KEEPING_BLOCKS,
                                  .is_link = record->keeping == KEEPING_LINK};
}

/* A symlink. Kept blobs have bases of their own, so that none depends on what may be dropped. */
static const char *base_pointer(struct arena *arena, const struct journal *journal,
                                const struct record *record)
{
    const struct key key = key_of_string(path_from(record->path, journal->view->workspace));
    return arena_printf(arena, "%s/" BASES "/%s-%016" PRIx64, journal->folder, blob_folder_of(record),
                        key_hash(key));
}

struct saved_version blob_find_base(struct arena *arena, const struct journal *journal,
                                    const struct record *record)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(base_pointer(arena, journal, record), target, sizeof target);
    if (length <= 0)
        return (struct saved_version){0};
    const char *source = arena_printf(arena, "%s/" BASES "/%.*s", journal->folder, (int)length, target);
    return (struct saved_version){
        .contents = CONTENTS_SAVED, .source = source, .in_blocks = path_name(source)[0] == PREFIX_MAP};
}

/* If this fails, the next version only takes more space. */
void blob_set_base(const struct journal *journal, const char *id, const struct record *record)
{
    ARENA_SCOPED(arena);
    const char *pointer = base_pointer(&arena, journal, record);
    mkdir(path_parent(&arena, pointer), 0700);
    unlink(pointer);
    (void)!symlink(arena_printf(&arena, "../%s/%s", id, blob_name(record).text), pointer);
}

void blob_forget_bases(const struct journal *journal)
{
    ARENA_SCOPED(arena);
    const struct strings pointers = folder_matches(&arena, journal->folder, BASES "/*");
    VEC_EACH (pointer, &pointers)
        if (access(*pointer, F_OK) != 0)
            unlink(*pointer);
}

static bool add_to_sample(uint64_t *sample, int fd, size_t length, uint64_t offset)
{
    char bytes[CHUNK];
    if (!fd_read_at(fd, bytes, length, (off_t)offset))
        return false;
    *sample = hash_into(*sample, bytes, length);
    return true;
}

uint64_t blob_sample_at(int fd, uint64_t offset, uint64_t size)
{
    uint64_t sample = size;
    const bool read = add_to_sample(&sample, fd, MIN(size, CHUNK), offset) &&
                      (size <= CHUNK || add_to_sample(&sample, fd, CHUNK, offset + size - CHUNK));
    return read ? sample | 1 : 0;
}

uint64_t blob_sample(int fd, uint64_t size)
{
    return blob_sample_at(fd, 0, size);
}

bool blob_intact(const struct record *record, int fd, const struct state *now)
{
    if (!state_same_inode(&record->state, now))
        return false;
    if (record->sample)
        return blob_sample(fd, record->state.size) == record->sample;
    return now->size == record->state.size && time_equal(now->mtime, record->state.mtime);
}

static bool same_bytes(int left, uint64_t left_start, int right, uint64_t size)
{
    char ours[CHUNK], theirs[CHUNK];
    for (uint64_t offset = 0; offset < size; offset += CHUNK) {
        const size_t length = MIN(size - offset, CHUNK);
        if (!fd_read_at(left, ours, length, (off_t)(left_start + offset)) ||
            !fd_read_at(right, theirs, length, (off_t)offset) || memcmp(ours, theirs, length) != 0)
            return false;
    }
    return true;
}

bool blob_same_bytes(int left, int right, uint64_t size)
{
    return same_bytes(left, 0, right, size);
}

bool blob_lease(int fd)
{
    /* An open during the lease sends a signal. SIGIO would end this process, while SIGURG is ignored. */
    return fcntl(fd, F_SETSIG, SIGURG) == 0 && fcntl(fd, F_SETLEASE, F_RDLCK) == 0;
}

bool blob_has_writers(int fd)
{
    if (!blob_lease(fd))
        return errno == EAGAIN;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return false;
}

/* A link may have another name, through which someone has changed it since. */
bool version_is_saved(const struct saved_version *version)
{
    BLOCK_READER_SCOPED(map);
    struct stat status;
    if (version->contents != CONTENTS_SAVED)
        return false;
    if (version->in_blocks)
        return blocks_open(&map, version->source, true) && map.size >= version->state.size &&
               blocks_are_there(&map);
    return stat(version->source, &status) == 0 &&
           (uint64_t)status.st_size >= version->offset + version->state.size &&
           (!version->is_link || time_equal(status.st_mtim, version->state.mtime));
}

static int open_plain(const struct saved_version *version)
{
    errno = ENOENT;
    if (version->contents == CONTENTS_LIVE)
        return direct_open_file(version->source, O_RDONLY);
    return version->source ? open(version->source, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
}

bool version_copy(const struct saved_version *version, int to)
{
    const uint64_t size = version->state.size;
    BLOCK_READER_SCOPED(map);
    if (version->in_blocks)
        return blocks_open(&map, version->source, true) && blocks_write(&map, to, size);
    FD_SCOPED from = size ? open_plain(version) : -1;
    const off_t start = (off_t)version->offset;
    if (size && (from < 0 || !(start ? copy_range(from, start, start + (off_t)size, to)
                                     : blob_copy_bytes(from, to, size))))
        return false;
    errno = ENODATA;
    return lseek(to, 0, SEEK_END) == (off_t)size;
}

bool version_read(const struct saved_version *version, struct text *out)
{
    const uint64_t size = version->state.size;
    if (size && !version->in_blocks) {
        ARENA_SCOPED(arena);
        FD_SCOPED from = open_plain(version);
        char *bytes = from < 0 ? NULL : arena_alloc(&arena, size, 1);
        if (!bytes || !fd_read_at(from, bytes, size, (off_t)version->offset))
            return false;
        text_add_bytes(out, bytes, size);
        return true;
    }
    FD_SCOPED copy = memfile_open("", 0);
    return copy >= 0 && version_copy(version, copy) && lseek(copy, 0, SEEK_SET) == 0 &&
           fd_read_all(copy, size, out);
}

bool version_matches(const struct saved_version *version, int fd)
{
    BLOCK_READER_SCOPED(map);
    if (version->in_blocks)
        return blocks_open(&map, version->source, true) && blocks_match(&map, fd, version->state.size);
    FD_SCOPED saved = open_plain(version);
    return same_bytes(saved, version->offset, fd, version->state.size);
}
