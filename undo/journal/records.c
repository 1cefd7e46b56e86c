#include "undo/journal/records.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { IN_ORDER, LOOKING_UP };
enum { WINDOW_SIZE = 16 << 10, MAX_RECORD = 1 << 20, MAX_UNWRITTEN = 32 << 10 };

static void release(void *object)
{
    struct records *records = object;
    fd_close(&records->fd);
    free(records->windows[IN_ORDER].bytes);
    free(records->windows[LOOKING_UP].bytes);
}

struct records *records_of(struct arena *arena, const struct journal *journal, int fd, const char *name)
{
    struct records *records = ARENA_NEW(arena, struct records);
    *records =
        (struct records){journal, .arena = arena, .fd = fd, .name = name, .unwritten = {.arena = arena}};
    for (size_t i = 0; i < COUNT_OF(records->windows); i++)
        records->windows[i].path.arena = records->windows[i].text.arena = arena;
    arena_defer(arena, release, records);
    return records;
}

static bool damaged(const struct records *records, int cause, struct error *error)
{
    errno = cause;
    return fail(error, "the journal's file %s is damaged", records->name);
}

bool records_fail_damaged(const struct records *records, struct error *error)
{
    return damaged(records, EBADMSG, error);
}

bool records_check(struct records *records, struct error *error)
{
    char bytes[64];
    struct stat status;
    const ssize_t length = pread(records->fd, bytes, sizeof bytes, 0);
    if (length < 0 || fstat(records->fd, &status) != 0)
        return fail_errno(error, "cannot read %s", records->name);
    uint64_t version;
    size_t used;
    const enum parsed parsed = format_parse_header(bytes, (size_t)length, &version, &used);
    if (parsed != PARSED_WHOLE)
        return damaged(records, parsed == PARSED_PART || !bytes[0] ? ENODATA : EBADMSG, error);
    if (version > FORMAT_VERSION) {
        errno = ENOTSUP;
        return fail(error,
                    "%s has journal format %" PRIu64 ", and this safesh reads up to %d: use a newer safesh",
                    records->name, version, FORMAT_VERSION);
    }
    records->is_version_1 = version == 1;
    records->first = used;
    records->end = (uint64_t)status.st_size;
    return true;
}

struct records *records_open(struct arena *arena, const struct journal *journal, const char *path,
                             struct error *error)
{
    struct records *records = records_of(arena, journal, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
    const bool opened = records->fd >= 0 || fail_errno(error, "cannot read %s", path);
    return opened && records_check(records, error) ? records : NULL;
}

static bool move_window(const struct records *records, struct read_window *window, uint64_t offset,
                        size_t size)
{
    if (size > window->capacity) {
        window->bytes = memory_resize(window->bytes, size);
        window->capacity = size;
    }
    const ssize_t got = pread(records->fd, window->bytes, MIN(size, records->end - offset), (off_t)offset);
    window->start = offset;
    window->length = got < 0 ? 0 : (size_t)got;
    return got >= 0;
}

static enum parsed parse_at(const struct read_window *window, uint64_t offset, struct record *record,
                            size_t *used)
{
    if (offset < window->start || offset - window->start >= window->length)
        return PARSED_PART;
    const size_t skip = offset - window->start;
    return format_parse(window->bytes + skip, window->length - skip, record, used);
}

static const char *make_absolute(struct records *records, const char *path, struct text *buffer)
{
    if (records->is_version_1 && !records->old_workspace && path && *path == '/')
        records->old_workspace = journal_old_workspace(records->arena, records->journal, path);
    if (records->old_workspace && path && *path == '/')
        path = path_from(path, records->old_workspace);
    if (!path || !*path || *path == '/')
        return path;
    buffer->length = 0;
    text_add(buffer, records->journal->view->workspace);
    if (!equals(path, ".")) {
        text_add_char(buffer, '/');
        text_add(buffer, path);
    }
    return text_string(buffer);
}

static const char *make_relative(const struct records *records, const char *path)
{
    return path && *path == '/' ? path_from(path, records->journal->view->workspace) : path;
}

/* Gives the record's length, or 0 with errno EBADMSG if there is no whole one. */
static size_t read_at(struct records *records, int which, uint64_t offset, struct record *record,
                      struct error *error)
{
    struct read_window *window = &records->windows[which];
    size_t used = 0;
    enum parsed parsed = parse_at(window, offset, record, &used);
    for (size_t size = WINDOW_SIZE; parsed == PARSED_PART && size <= MAX_RECORD; size *= 8) {
        if (!move_window(records, window, offset, size))
            return fail_errno(error, "cannot read %s", records->name);
        parsed = parse_at(window, offset, record, &used);
    }
    if (parsed != PARSED_WHOLE)
        return records_fail_damaged(records, error);
    record->path = make_absolute(records, record->path, &window->path);
    if (format_text_is_path(record))
        record->text = make_absolute(records, record->text, &window->text);
    return used;
}

bool records_find_end(struct records *records, struct error *error)
{
    struct record record;
    uint64_t offset = records->first;
    for (size_t used = 1; offset < records->end && used; offset += used) {
        used = read_at(records, IN_ORDER, offset, &record, error);
        if (!used && errno != EBADMSG)
            return false;
    }
    records->end = offset;
    records->windows[IN_ORDER].length = 0;
    return true;
}

bool records_each(struct records *records, record_visitor *visit, void *context, struct error *error)
{
    for (uint64_t offset = records->first, end = records->end; offset < end;) {
        struct record record;
        const size_t used = read_at(records, IN_ORDER, offset, &record, error);
        if (!used || !visit(context, &record, offset, error))
            return false;
        offset += used;
    }
    return true;
}

bool records_at(struct records *records, uint64_t offset, struct record *record, struct error *error)
{
    return read_at(records, LOOKING_UP, offset, record, error) != 0;
}

void records_begin(struct records *records)
{
    text_add(&records->unwritten, FORMAT_HEADER);
    records->first = strlen(FORMAT_HEADER);
}

bool records_add(struct records *records, const struct record *record, struct error *error)
{
    struct record stored = *record;
    stored.path = make_relative(records, record->path);
    if (format_text_is_path(record))
        stored.text = make_relative(records, record->text);
    format_print(&records->unwritten, &stored);
    return records->unwritten.length < MAX_UNWRITTEN || records_flush(records, error);
}

bool records_flush(struct records *records, struct error *error)
{
    const size_t length = records->unwritten.length;
    records->unwritten.length = 0;
    if (fd_write_all(records->fd, records->unwritten.bytes, length)) {
        records->end += length;
        return true;
    }
    const int cause = errno;
    /* Nothing may follow a torn record, so a file that cannot be cut takes no more. */
    if (ftruncate(records->fd, (off_t)records->end) != 0)
        fd_close(&records->fd);
    errno = cause;
    return fail_errno(error, "cannot write %s", records->name);
}

uint64_t records_append(struct records *records, const struct record *record, struct error *error)
{
    const uint64_t offset = records->end + records->unwritten.length;
    return records_add(records, record, error) && records_flush(records, error) ? offset : 0;
}
