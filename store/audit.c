#include "store/audit.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "store/reverse_lines.h"
#include "store/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <unistd.h>

#define AUDIT_FILE "audit.jsonl"
#define COUNTER_FILE "last-id"
enum { AUDIT_VERSION = 1, ID_MAX_DIGITS = 18, BOOT_ID_BYTES = 37, IDS_PER_SYNC = 100, MAX_PADDING = 1 << 30 };

struct log {
    const char *path;
    struct reverse_lines reader;
    off_t size;
    bool lacks_newline;
};

static bool log_attach(struct log *log, const char *path, int fd, struct error *error)
{
    const off_t size = lseek(fd, 0, SEEK_END);
    *log = (struct log){.path = path, .reader = {.fd = fd, .position = size}, .size = size};
    return size >= 0 || fail_errno(error, "cannot read %s", path);
}

bool audit_is_id(const char *string)
{
    const size_t digits = strspn(string, "0123456789");
    return digits > 0 && digits <= ID_MAX_DIGITS && !string[digits];
}

static bool is_event(const cJSON *record, const char *event)
{
    return record && equals(json_string(record, "event", ""), event);
}

/* Reads the line before the last one read. `*record` is NULL if that line is damaged. */
static bool read_previous(struct arena *arena, struct log *log, cJSON **record, struct error *error)
{
    const bool is_last = log->reader.position == log->size;
    struct text line = {.arena = arena};
    if (!reverse_lines_read(&log->reader, &line))
        return fail_errno(error, "cannot read %s", log->path);
    if (is_last)
        log->lacks_newline = line.length == 0 || line.bytes[line.length - 1] != '\n';
    cJSON *object;
    if (!state_parse(&line, log->path, AUDIT_VERSION, &object, error))
        return false;
    *record = audit_is_id(json_string(object, "id", "")) ? object : NULL;
    return true;
}

static bool cut_to(struct log *log, off_t size)
{
    log->size = size;
    log->lacks_newline = false;
    return ftruncate(log->reader.fd, size) == 0;
}

/* Finds the newest request's id, or 0. On the way it drops what a writer that died left of its line.
 * Only answers and the ends of running commands can follow that request, so the walk is short. */
static bool recover(struct log *log, uint64_t *newest, struct error *error)
{
    *newest = 0;
    while (log->reader.position > 0 && *newest == 0) {
        ARENA_SCOPED(arena);
        const bool is_last = log->reader.position == log->size;
        cJSON *record = NULL;
        if (!read_previous(&arena, log, &record, error))
            return false;
        if (is_last && log->lacks_newline && !record && !cut_to(log, log->reader.position))
            return fail_errno(error, "cannot repair %s", log->path);
        if (is_event(record, "request"))
            *newest = strtoull(json_string(record, "id", ""), NULL, 10);
    }
    return true;
}

/* Adds the members that `object` lacks. */
static void add_missing(cJSON *object, const cJSON *members)
{
    JSON_EACH (member, members)
        if (!json_member(object, member->string))
            cJSON_AddItemToObject(object, member->string, cJSON_Duplicate(member, true));
}

static bool write_record(struct log *log, const char *event, const char *id, const cJSON *fields,
                         struct error *error)
{
    ARENA_SCOPED(arena);
    cJSON *record = json_object(&arena);
    json_add_count(record, "version", AUDIT_VERSION);
    json_add_string(record, "event", event);
    json_add_string(record, "id", id);
    json_add_string(record, "time", clock_stamp(&arena, time(NULL)));
    add_missing(record, fields);
    const char *line =
        arena_printf(&arena, "%s%s\n", log->lacks_newline ? "\n" : "", json_print(&arena, record));
    if (fd_write_all(log->reader.fd, line, strlen(line)))
        return true;
    error_set(error, true, "cannot write %s", log->path);
    (void)cut_to(log, log->size); /* Should this fail too, the next writer recovers. */
    return false;
}

/* The counter's file. A hole pads it by one byte for each id, so its size gives the count too. A power cut
 * may lose these bytes, but the filesystem commits a size in order with the changes that a request made. */
struct counter {
    char digits[ID_MAX_DIGITS + 1];
    char boot[BOOT_ID_BYTES]; /* In which the last id was given. Empty in version 1. */
};

static uint64_t last_counted(int fd, struct counter *counter)
{
    const off_t size = lseek(fd, 0, SEEK_END);
    if (size < 0 || pread(fd, counter, sizeof *counter, 0) < 0)
        return UINT64_MAX;
    counter->digits[ID_MAX_DIGITS] = '\0';
    const uint64_t counted = audit_is_id(counter->digits) ? strtoull(counter->digits, NULL, 10) : 0;
    return MAX(counted, MAX((uint64_t)size, sizeof *counter) - sizeof *counter);
}

/* The counter outlives a log that is rotated or deleted, and the log a lost counter. It is synced at the
 * first id of each hundred, and a new boot skips the rest of that hundred, so a power cut brings no id back.
 * NULL on failure. */
static const char *next_id(struct arena *arena, const char *state, uint64_t newest_logged,
                           struct error *error)
{
    const char *path = path_join(arena, state, COUNTER_FILE);
    FD_SCOPED fd = state_open_locked(path, 0, error);
    FD_SCOPED boot = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct counter old = {0}, new = {0};
    const uint64_t counted = last_counted(fd, &old), last = MAX(counted, newest_logged);
    if (!fd_read_at(boot, new.boot, sizeof new.boot, 0))
        memcpy(new.boot, old.boot, sizeof new.boot);
    const bool same_boot = memcmp(old.boot, new.boot, sizeof new.boot) == 0;
    const uint64_t id = (same_boot || !old.boot[0] ? last : howmany(last, IDS_PER_SYNC) * IDS_PER_SYNC) + 1;
    memcpy(new.digits, arena_printf(arena, "%0*" PRIu64 "\n", ID_MAX_DIGITS, id), sizeof new.digits);
    if (last == UINT64_MAX || !fd_write_at(fd, &new, sizeof new, 0) ||
        (id < MAX_PADDING && ftruncate(fd, (off_t)(sizeof new + id)) != 0) ||
        ((!same_boot || id % IDS_PER_SYNC == 1) && fsync(fd) != 0)) {
        error_set(error, true, "cannot update %s", path);
        return NULL;
    }
    return arena_printf(arena, "%" PRIu64, id);
}

/* A NULL `*id` is replaced by the next one. */
static bool append(struct arena *arena, const char *state, const char *event, const char **id,
                   const cJSON *fields, struct error *error)
{
    const char *path = path_join(arena, state, AUDIT_FILE);
    FD_SCOPED fd = state_open_locked(path, O_APPEND, error);
    struct log log;
    uint64_t newest;
    if (fd < 0 || !log_attach(&log, path, fd, error) || !recover(&log, &newest, error))
        return false;
    if (!*id)
        *id = next_id(arena, state, newest, error);
    return *id && write_record(&log, event, *id, fields, error);
}

const char *audit_begin(struct arena *arena, const char *state, const cJSON *fields, struct error *error)
{
    const char *id = NULL;
    return append(arena, state, "request", &id, fields, error) ? id : NULL;
}

bool audit_end(const char *state, const char *id, const cJSON *fields, struct error *error)
{
    ARENA_SCOPED(arena);
    return append(&arena, state, "end", &id, fields, error);
}

bool audit_answer(const char *state, const char *id, const cJSON *fields, struct error *error)
{
    ARENA_SCOPED(arena);
    return append(&arena, state, "answer", &id, fields, error);
}

/* `ends` holds, by id, the ends whose requests lie further back. */
static void join_end(cJSON *request, cJSON *ends)
{
    const char *id = json_string(request, "id", "");
    const cJSON *end = json_member(ends, id);
    if (end)
        add_missing(request, end);
    cJSON_DeleteItemFromObjectCaseSensitive(ends, id);
    cJSON_DeleteItemFromObjectCaseSensitive(request, "event");
}

static bool visit_recent(struct log *log, uint64_t count, uint64_t oldest, audit_visitor *visit,
                         void *context, struct error *error)
{
    ARENA_SCOPED(arena);
    cJSON *ends = json_object(&arena);
    while (count > 0 && log->reader.position > 0) {
        ARENA_SCOPED(scratch);
        cJSON *record = NULL;
        if (!read_previous(&scratch, log, &record, error))
            return false;
        if (is_event(record, "end"))
            cJSON_AddItemToObject(ends, json_string(record, "id", ""), cJSON_Duplicate(record, true));
        if (is_event(record, "request") || is_event(record, "answer")) {
            const bool is_oldest = oldest && is_event(record, "request") &&
                                   strtoull(json_string(record, "id", ""), NULL, 10) <= oldest;
            if (is_event(record, "request"))
                join_end(record, ends);
            visit(context, record);
            count = is_oldest ? 0 : count - 1;
        }
    }
    return true;
}

static bool visit_log(const char *state, uint64_t count, uint64_t oldest, audit_visitor *visit, void *context,
                      struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = path_join(&arena, state, AUDIT_FILE);
    FD_SCOPED fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0 && errno == ENOENT)
        return true;
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_SH)) != 0)
        return fail_errno(error, "cannot read %s", path);
    struct log log;
    return log_attach(&log, path, fd, error) && visit_recent(&log, count, oldest, visit, context, error);
}

bool audit_recent(const char *state, uint64_t count, audit_visitor *visit, void *context, struct error *error)
{
    return visit_log(state, count, 0, visit, context, error);
}

bool audit_back_to(const char *state, const char *id, audit_visitor *visit, void *context,
                   struct error *error)
{
    return visit_log(state, UINT64_MAX, strtoull(id, NULL, 10), visit, context, error);
}

int audit_open(const char *state)
{
    ARENA_SCOPED(arena);
    return open(path_join(&arena, state, AUDIT_FILE), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
}
