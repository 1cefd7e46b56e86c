#include "undo/journal/blocks.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The rows follow it. Those of zeros are not written, so the map of a sparse file is sparse too. */
struct map_header {
    char magic[24];
    uint64_t size;
};
#define MAP_MAGIC "safesh block map 1\n"

enum { SAMPLES = 8 };

struct pack_name {
    char text[20];
};

static struct pack_name pack_name(uint64_t pack)
{
    struct pack_name name;
    snprintf(name.text, sizeof name.text, "%c%016" PRIx64, PREFIX_PACK, pack);
    return name;
}

static off_t row_offset(uint64_t index)
{
    return (off_t)(sizeof(struct map_header) + index * sizeof(struct block_row));
}

static size_t block_length(uint64_t size, uint64_t index)
{
    return index < howmany(size, BLOCK_BYTES) ? MIN(size - index * BLOCK_BYTES, BLOCK_BYTES) : 0;
}

static bool read_block_at(int fd, char *bytes, size_t length, uint64_t index)
{
    return fd_read_at(fd, bytes, length, (off_t)(index * BLOCK_BYTES));
}

static bool is_zero(const char *bytes, size_t length)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, length - 1) == 0;
}

static struct block_row row_of(const char *bytes, size_t length)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes, length);
    return (struct block_row){.hash = {hash.low64, hash.high64}};
}

static bool same_hash(const struct block_row *left, const struct block_row *right)
{
    return left->hash[0] == right->hash[0] && left->hash[1] == right->hash[1];
}

bool blocks_open(struct block_reader *reader, const char *path, bool is_map)
{
    ARENA_SCOPED(arena);
    struct map_header header;
    struct stat status;
    reader->is_map = is_map;
    reader->folder = open(path_parent(&arena, path), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (reader->folder >= 0)
        reader->fd = openat(reader->folder, path_name(path), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (reader->fd < 0 || fstat(reader->fd, &status) != 0)
        return false;
    reader->size = (uint64_t)status.st_size;
    if (!is_map)
        return true;
    if (!fd_read_at(reader->fd, &header, sizeof header, 0))
        return false;
    reader->size = header.size;
    errno = EBADMSG;
    return memcmp(header.magic, MAP_MAGIC, sizeof MAP_MAGIC) == 0 && header.size <= INT64_MAX &&
           status.st_size == row_offset(howmany(header.size, BLOCK_BYTES));
}

void blocks_close(struct block_reader *reader)
{
    fd_close(&reader->folder);
    fd_close(&reader->fd);
    fd_close(&reader->pack_fd);
}

/* Valid until the next call. NULL on failure. */
static const struct block_row *read_row(struct block_reader *map, uint64_t index)
{
    const uint64_t total = howmany(map->size, BLOCK_BYTES);
    errno = ENODATA;
    if (index >= total)
        return NULL;
    if (index < map->first_row || index >= map->first_row + map->row_count) {
        const uint64_t count = MIN(total - index, MAP_ROWS);
        map->row_count = 0;
        if (!fd_read_at(map->fd, map->rows, count * sizeof *map->rows, row_offset(index)))
            return NULL;
        map->first_row = index;
        map->row_count = count;
    }
    return &map->rows[index - map->first_row];
}

static bool read_block(struct block_reader *reader, uint64_t index, char bytes[static BLOCK_BYTES])
{
    const size_t length = block_length(reader->size, index);
    if (!reader->is_map)
        return read_block_at(reader->fd, bytes, length, index);
    const struct block_row *row = read_row(reader, index);
    if (!row || !row->pack)
        return row && memset(bytes, 0, length);
    if (reader->pack != row->pack || reader->pack_fd < 0) {
        fd_close(&reader->pack_fd);
        reader->pack = row->pack;
        reader->pack_fd = openat(reader->folder, pack_name(row->pack).text, O_RDONLY | O_CLOEXEC);
    }
    if (reader->pack_fd < 0 || !read_block_at(reader->pack_fd, bytes, length, row->index))
        return false;
    const struct block_row found = row_of(bytes, length);
    errno = EBADMSG;
    return same_hash(row, &found);
}

bool blocks_write(struct block_reader *map, int to, uint64_t size)
{
    char bytes[BLOCK_BYTES];
    for (uint64_t index = 0; index < howmany(size, BLOCK_BYTES); index++) {
        const struct block_row *row = read_row(map, index);
        if (!row ||
            (row->pack && !(read_block(map, index, bytes) &&
                            fd_write_at(to, bytes, block_length(size, index), (off_t)(index * BLOCK_BYTES)))))
            return false;
    }
    return ftruncate(to, (off_t)size) == 0;
}

/* Reads a file block by block, without reading its holes. */
struct file_cursor {
    int fd;
    uint64_t size;
    off_t data, hole; /* The next run of data. */
    char bytes[BLOCK_BYTES];
};

/* `*has_data` is false for a block of zeros. A file that has shrunk meanwhile ends in zeros. */
static bool cursor_read(struct file_cursor *file, uint64_t index, bool *has_data)
{
    const off_t start = (off_t)(index * BLOCK_BYTES);
    const size_t length = block_length(file->size, index);
    if (start >= file->hole && !fd_next_data(file->fd, start, &file->data, &file->hole))
        return false;
    *has_data = file->data < start + (off_t)length;
    if (!*has_data)
        return true;
    const ssize_t got = TEMP_FAILURE_RETRY(pread(file->fd, file->bytes, length, start));
    if (got < 0)
        return false;
    memset(file->bytes + got, 0, length - (size_t)got);
    *has_data = !is_zero(file->bytes, length);
    return true;
}

/* Whether the reader's block starts with these bytes. Only a whole block can be told by its hash. */
static bool block_starts_with(struct block_reader *reader, uint64_t index, const char *bytes, size_t length,
                              const struct block_row *hashed)
{
    char theirs[BLOCK_BYTES];
    const size_t their_length = block_length(reader->size, index);
    if (!reader->is_map || their_length != length)
        return their_length >= length && read_block(reader, index, theirs) &&
               memcmp(theirs, bytes, length) == 0;
    const struct block_row *row = read_row(reader, index);
    return row && row->pack && same_hash(row, hashed);
}

bool blocks_match(struct block_reader *map, int fd, uint64_t size)
{
    struct file_cursor file = {fd, .size = size};
    struct stat status;
    if (size > map->size || fstat(fd, &status) != 0 || (uint64_t)status.st_size < size)
        return false;
    for (uint64_t index = 0; index < howmany(size, BLOCK_BYTES); index++) {
        const size_t length = block_length(size, index);
        const struct block_row *row = read_row(map, index);
        bool has_data;
        if (!row || !cursor_read(&file, index, &has_data))
            return false;
        if (!has_data && !row->pack)
            continue;
        const struct block_row hashed = row_of(has_data ? file.bytes : memset(file.bytes, 0, length), length);
        if (!block_starts_with(map, index, file.bytes, length, &hashed))
            return false;
    }
    return true;
}

bool blocks_list_packs(struct block_reader *map, struct table *names, uint64_t *bytes)
{
    uint64_t last = 0;
    for (uint64_t index = 0; index < howmany(map->size, BLOCK_BYTES); index++) {
        const struct block_row *row = read_row(map, index);
        if (!row)
            return false;
        if (!row->pack || row->pack == last)
            continue;
        last = row->pack;
        const struct pack_name name = pack_name(last);
        struct stat status;
        if (table_get(names, key_of_string(name.text)))
            continue;
        if (fstatat(map->folder, name.text, &status, 0) != 0)
            return false;
        table_put(names, key_of_string(name.text), true);
        *bytes += state_sole_space(&status);
    }
    return true;
}

bool blocks_are_there(struct block_reader *map)
{
    struct table names = {0};
    ARENA_SCOPED(arena);
    arena_defer(&arena, table_release, &names);
    return blocks_list_packs(map, &names, &(uint64_t){0});
}

bool blocks_resemble(struct block_reader *base, int fd, uint64_t size)
{
    char bytes[BLOCK_BYTES];
    size_t same = 0;
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        const uint64_t index = size / BLOCK_BYTES * sample / SAMPLES;
        if (!read_block_at(fd, bytes, BLOCK_BYTES, index))
            return false;
        const struct block_row hashed = row_of(bytes, BLOCK_BYTES);
        same += block_starts_with(base, index, bytes, BLOCK_BYTES, &hashed);
    }
    return same >= SAMPLES / 2;
}

enum pack_use { PACK_UNKNOWN, PACK_USABLE, PACK_UNUSABLE };

struct block_writer {
    const struct block_job *job;
    struct file_cursor file;
    int map, pack_fd;
    uint64_t pack, pack_blocks;
    bool is_clone;         /* The pack is a reflink of the whole file. */
    uint64_t plain_pack;   /* The name under which a plain base serves as a pack. */
    struct table borrowed; /* For each pack of the base, its enum pack_use. */
    struct block_row rows[MAP_ROWS];
};

/* A file's pack name never changes, and is not that of an earlier file with its inode number. */
static uint64_t pack_id_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? key_hash((struct key){status.st_ino, clock_ns_of(status.st_mtim)}) | 1
                                   : 0;
}

static bool link_pack(const struct block_job *job, uint64_t pack)
{
    const struct pack_name name = pack_name(pack);
    struct stat status;
    if (!job->base->is_map)
        return linkat(AT_FDCWD, nofollow_fd_name(job->base->fd).text, job->folder, name.text,
                      AT_SYMLINK_FOLLOW) == 0 ||
               errno == EEXIST;
    return fstatat(job->base->folder, name.text, &status, 0) == 0 &&
           !clock_has_passed(status.st_mtime, job->max_age) &&
           (linkat(job->base->folder, name.text, job->folder, name.text, 0) == 0 || errno == EEXIST);
}

/* Points `row` at the base's block, if that is the same and its pack can be had. */
static bool borrow(struct block_writer *writer, uint64_t index, struct block_row *row)
{
    struct block_reader *base = writer->job->base;
    const size_t length = block_length(writer->job->size, index);
    if (!base || length != block_length(base->size, index) ||
        !block_starts_with(base, index, writer->file.bytes, length, row))
        return false;
    const struct block_row *theirs = base->is_map ? read_row(base, index) : NULL;
    row->pack = theirs ? theirs->pack : writer->plain_pack;
    row->index = theirs ? theirs->index : index;
    const struct key key = {.low = row->pack};
    if (row->pack && table_get(&writer->borrowed, key) == PACK_UNKNOWN)
        table_put(&writer->borrowed, key, link_pack(writer->job, row->pack) ? PACK_USABLE : PACK_UNUSABLE);
    return table_get(&writer->borrowed, key) == PACK_USABLE;
}

static bool open_pack(struct block_writer *writer)
{
    if (writer->pack_fd < 0) {
        writer->pack = key_hash((struct key){pack_id_of(writer->map), clock_epoch_ns()}) | 1;
        writer->pack_fd = openat(writer->job->folder, pack_name(writer->pack).text,
                                 O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
    return writer->pack_fd >= 0;
}

static bool save_block(struct block_writer *writer, uint64_t index, struct block_row *row)
{
    const struct block_job *job = writer->job;
    const size_t length = block_length(job->size, index);
    bool has_data;
    *row = (struct block_row){0};
    if (!cursor_read(&writer->file, index, &has_data))
        return false;
    if (!has_data)
        return true;
    *row = row_of(writer->file.bytes, length);
    if (borrow(writer, index, row))
        return true;
    if (!job->may_write(job->context, BLOCK_BYTES) || !open_pack(writer))
        return false;
    row->pack = writer->pack;
    row->index = writer->is_clone ? index : writer->pack_blocks++;
    return writer->is_clone ||
           fd_write_at(writer->pack_fd, writer->file.bytes, length, (off_t)(row->index * BLOCK_BYTES));
}

/* Where the filesystem can share blocks, a first version is not copied at all. It is hashed from the reflink,
 * which no writer can change. */
static void try_clone(struct block_writer *writer)
{
    struct stat status;
    if (!open_pack(writer) || ioctl(writer->pack_fd, FICLONE, writer->job->fd) != 0)
        return;
    writer->is_clone = fstat(writer->pack_fd, &status) == 0 && (uint64_t)status.st_size >= writer->job->size;
    if (writer->is_clone)
        writer->file.fd = writer->pack_fd;
}

static bool write_map(struct block_writer *writer)
{
    const struct map_header header = {MAP_MAGIC, writer->job->size};
    const uint64_t total = howmany(header.size, BLOCK_BYTES);
    if (!writer->job->base)
        try_clone(writer);
    else if (!writer->job->base->is_map)
        writer->plain_pack = pack_id_of(writer->job->base->fd);
    for (uint64_t first = 0; first < total; first += MAP_ROWS) {
        const size_t count = MIN(total - first, MAP_ROWS), length = count * sizeof *writer->rows;
        for (size_t i = 0; i < count; i++)
            if (!save_block(writer, first + i, &writer->rows[i]))
                return false;
        if (!is_zero((const char *)writer->rows, length) &&
            !fd_write_at(writer->map, writer->rows, length, row_offset(first)))
            return false;
    }
    /* The header goes last, so that a map that was cut short is never taken for one of zeros. */
    return ftruncate(writer->map, row_offset(total)) == 0 &&
           fd_write_at(writer->map, &header, sizeof header, 0) &&
           (writer->pack_fd < 0 || fdatasync(writer->pack_fd) == 0) && fdatasync(writer->map) == 0;
}

bool blocks_save(const struct block_job *job)
{
    ARENA_SCOPED(arena);
    struct block_writer *writer = ARENA_NEW(&arena, struct block_writer);
    arena_defer(&arena, table_release, &writer->borrowed);
    FD_SCOPED map = openat(job->folder, job->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (map < 0)
        return false;
    writer->job = job;
    writer->file.fd = job->fd;
    writer->file.size = job->size;
    writer->map = map;
    writer->pack_fd = -1;
    const bool saved = write_map(writer);
    const int cause = errno;
    if (!saved)
        unlinkat(job->folder, job->name, 0);
    if (!saved && writer->pack_fd >= 0)
        unlinkat(job->folder, pack_name(writer->pack).text, 0);
    fd_close(&writer->pack_fd);
    errno = cause;
    return saved;
}
