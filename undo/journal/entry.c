#include "undo/journal/entry.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/table.h"
#include "store/audit.h"
#include "undo/journal/blob.h"
#include "undo/journal/running.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct reading {
    struct arena *arena;
    const char *folder;
    struct entry *entry;
    struct records *log; /* While the request runs. */
};

static const char *copy(struct arena *arena, const char *string)
{
    return string ? arena_string(arena, string) : NULL;
}

static bool take_summary(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    (void)offset, (void)error;
    const struct reading *reading = context;
    struct entry_summary *summary = &reading->entry->summary;
    if (record->kind == RECORD_SUMMARY) {
        *summary = record->summary;
        summary->git_refs = copy(reading->arena, summary->git_refs);
    }
    if (record->kind == RECORD_UNDONE)
        strings_add(reading->arena, &summary->undoes, copy(reading->arena, record->text));
    return true;
}

static bool read_start(struct reading *reading, struct error *error)
{
    struct record start;
    if (!records_check(reading->log, error) || !records_at(reading->log, reading->log->first, &start, error))
        return false;
    reading->entry->summary = (struct entry_summary){.running = true, .start_ns = start.time_ns};
    return true;
}

static bool read_summary(struct arena *scratch, const struct journal *journal, const char *id,
                         struct reading *reading, struct error *error)
{
    *reading->entry = (struct entry){0};
    reading->folder = journal_entry_folder(scratch, journal, id);
    const char *name = path_join(scratch, reading->folder, FORMAT_SUMMARY);
    if (audit_is_id(id) && access(name, F_OK) != 0 &&
        !running_look(scratch, journal, id, &reading->log, error))
        return false;
    if (reading->log)
        return read_start(reading, error);
    errno = ENOENT;
    struct records *file = audit_is_id(id) ? records_open(scratch, name, error) : NULL;
    if (!file)
        return errno == ENOENT && fail(error, "the journal has nothing on request %s", id);
    return records_each(file, take_summary, reading, error) &&
           (reading->entry->summary.end_ns || records_fail_damaged(file, error));
}

bool entry_read_summary(struct arena *arena, const struct journal *journal, const char *id,
                        struct entry_summary *summary, struct error *error)
{
    ARENA_SCOPED(scratch);
    struct entry entry;
    if (!read_summary(&scratch, journal, id, &(struct reading){arena, .entry = &entry}, error))
        return false;
    *summary = entry.summary;
    summary->id = arena_string(arena, id);
    return true;
}

static struct saved_version version_of(const struct reading *reading, const struct record *record,
                                       const char *path)
{
    static const enum contents contents[] = {[KEEPING_LOST] = CONTENTS_LOST,
                                             [KEEPING_NONE] = CONTENTS_NONE,
                                             [KEEPING_COPY] = CONTENTS_SAVED,
                                             [KEEPING_LIVE] = CONTENTS_LIVE,
                                             [KEEPING_LINK] = CONTENTS_SAVED};
    struct saved_version version = {record->time_ns, record->state, contents[record->keeping],
                                    .shared = record->flags & FLAG_SHARED};
    version.state.target = copy(reading->arena, version.state.target);
    if (version.contents == CONTENTS_SAVED)
        version.source = arena_printf(reading->arena, "%s/%s", reading->folder, blob_name(record).text);
    if (version.contents == CONTENTS_LIVE)
        version.source = *record->text ? copy(reading->arena, record->text) : path;
    return version;
}

struct gathering {
    const struct reading *reading;
    struct table indexes; /* Of each path's change, plus 1. */
};

static struct change *change_of(struct gathering *gathering, const char *path)
{
    struct arena *arena = gathering->reading->arena;
    struct entry *entry = gathering->reading->entry;
    const struct key key = key_of_string(path);
    if (!table_get(&gathering->indexes, key)) {
        VEC_PUSH(arena, &entry->changes, (struct change){.path = arena_string(arena, path)});
        table_put(&gathering->indexes, key, entry->changes.count);
    }
    return &entry->changes.items[table_get(&gathering->indexes, key) - 1];
}

static void add_version(const struct reading *reading, struct change *change, const struct record *record)
{
    if (!change->before.items) { /* Nearly every path has one version, so it gets no room to spare. */
        change->before.items = arena_alloc(reading->arena, 2, sizeof *change->before.items);
        change->before.capacity = 2;
        change->disposable = true;
    }
    change->disposable &= (record->flags & FLAG_DISPOSABLE) != 0;
    const struct saved_version version = version_of(reading, record, change->path);
    VEC_PUSH(reading->arena, &change->before, version);
    if (record->flags & FLAG_SIBLING) {
        memmove(change->before.items + 1, change->before.items, (change->before.count - 1) * sizeof version);
        change->before.items[0] = version;
    }
}

static bool gather(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    (void)offset, (void)error;
    struct gathering *gathering = context;
    if (record->kind == RECORD_BEFORE)
        add_version(gathering->reading, change_of(gathering, record->path), record);
    if (record->kind == RECORD_AFTER) {
        struct change *change = change_of(gathering, record->path);
        change->after = record->state;
        change->after.target = copy(gathering->reading->arena, record->state.target);
        change->staged = record->sample;
    }
    return true;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const struct change *)left)->path, ((const struct change *)right)->path);
}

bool entry_read(struct arena *arena, const struct journal *journal, const char *id, struct entry *entry,
                struct error *error)
{
    struct reading reading = {arena, .entry = entry};
    struct gathering gathering = {.reading = &reading};
    ARENA_SCOPED(scratch);
    arena_defer(&scratch, table_release, &gathering.indexes);
    if (!read_summary(&scratch, journal, id, &reading, error))
        return false;
    entry->summary.id = arena_string(arena, id);
    struct records *file =
        reading.log ? reading.log
                    : records_open(&scratch, path_join(&scratch, reading.folder, FORMAT_CHANGES), error);
    if (!file || (reading.log && !records_find_end(file, error)) ||
        !records_each(file, gather, &gathering, error))
        return false;
    VEC_EACH (change, &entry->changes)
        if (!change->before.count)
            return records_fail_damaged(file, error);
    if (entry->changes.count)
        qsort(entry->changes.items, entry->changes.count, sizeof *entry->changes.items, compare_paths);
    return true;
}

bool entry_read_age(struct arena *arena, const struct journal *journal, const char *id,
                    struct entry_summary *summary)
{
    struct error unread;
    struct stat status;
    if (entry_read_summary(arena, journal, id, summary, &unread))
        return true;
    if (stat(journal_entry_folder(arena, journal, id), &status) != 0)
        return false;
    *summary = (struct entry_summary){.id = id, .end_ns = (uint64_t)status.st_mtime * NS_PER_SECOND};
    return true;
}
