#include "undo/journal/entry.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/table.h"
#include "store/audit.h"
#include "undo/journal/blob.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/running.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A renamed folder whose contents have no versions of their own. */
struct folder_move {
    const char *from, *to;
    uint64_t time_ns;
    struct state state;
};

struct reading {
    struct arena *arena;
    struct entry *entry;
    const char *folder;
    struct records *log;  /* While the request runs. */
    struct table indexes; /* Of each path's change, plus 1. */
    VEC(struct folder_move) moves;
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
    struct records *file = audit_is_id(id) ? records_open(scratch, journal, name, error) : NULL;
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
    struct saved_version version = {record->time_ns, .contents = CONTENTS_LOST};
    if (record->keeping == KEEPING_NONE) {
        version.contents = CONTENTS_NONE;
    } else if (record->keeping == KEEPING_LIVE) {
        version.contents = CONTENTS_LIVE;
        version.source = *record->text ? copy(reading->arena, record->text) : path;
    } else if (record->keeping != KEEPING_LOST) {
        version = blob_version(reading->arena, reading->folder, record);
    }
    version.state = state_copy(reading->arena, &record->state);
    version.shared = record->flags & FLAG_SHARED;
    version.is_late = record->flags & FLAG_LATE;
    version.resumed = record->flags & FLAG_RESUMED;
    return version;
}

static struct change *change_of(struct reading *reading, const char *path)
{
    struct entry *entry = reading->entry;
    const struct key key = key_of_string(path);
    if (!table_get(&reading->indexes, key)) {
        VEC_PUSH(reading->arena, &entry->changes,
                 (struct change){.path = arena_string(reading->arena, path)});
        table_put(&reading->indexes, key, entry->changes.count);
    }
    return &entry->changes.items[table_get(&reading->indexes, key) - 1];
}

static void add_version(struct arena *arena, struct change *change, struct saved_version version,
                        unsigned flags)
{
    if (!change->before.items) { /* Nearly every path has one version, so it gets no room to spare. */
        change->before.items = arena_alloc(arena, 2, sizeof *change->before.items);
        change->before.capacity = 2;
    }
    if (!change->before.count || version.state.mode)
        change->disposable = (flags & FLAG_DISPOSABLE) && (change->disposable || !change->before.count);
    change->deleted_precious |= (flags & FLAG_DELETED) != 0;
    VEC_PUSH(arena, &change->before, version);
    if (flags & FLAG_SIBLING) {
        memmove(change->before.items + 1, change->before.items, (change->before.count - 1) * sizeof version);
        change->before.items[0] = version;
    }
}

static bool gather(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    (void)offset, (void)error;
    struct reading *reading = context;
    struct arena *arena = reading->arena;
    if (record->kind == RECORD_BEFORE) {
        struct change *change = change_of(reading, record->path);
        add_version(arena, change, version_of(reading, record, change->path), record->flags);
    } else if (record->kind == RECORD_AFTER) {
        struct change *change = change_of(reading, record->path);
        change->after = state_copy(arena, &record->state);
        change->index_digest = record->sample;
        if (record->flags & FLAG_INDEX_COPIED)
            change->index_copy = path_join(arena, reading->folder, FORMAT_INDEX);
        change->sealed_ns = record->time_ns;
    } else if (record->kind == RECORD_SEAL || record->kind == RECORD_REOPEN) {
        if (table_get(&reading->indexes, key_of_string(record->path)))
            change_of(reading, record->path)->sealed_ns = record->time_ns;
    } else if (record->kind == RECORD_NOTE) {
        VEC_PUSH(arena, &reading->entry->notes,
                 (struct note){record->sample, record->time_ns, copy(arena, record->path),
                               copy(arena, record->text), state_copy(arena, &record->state)});
    } else if (record->kind == RECORD_MOVE && !reading->log) {
        VEC_PUSH(arena, &reading->moves,
                 (struct folder_move){copy(arena, record->path), copy(arena, record->text), record->time_ns,
                                      state_copy(arena, &record->state)});
    }
    return true;
}

/* The rename of a large folder is one record. What the folder then held is worked out when the entry is read:
 * a path is as the first later request that touched it found it, or else as it is now. So a change made
 * outside safesh since moves back with the folder, as it would with mv. */
struct expansion {
    const struct journal *journal;
    struct reading *reading;
    const struct folder_move *move;
    struct arena arena;
    VEC(struct member) members;
    struct table indexes; /* Of each member, plus 1. */
    uint64_t left_ns; /* When a later request had taken the folder away, and so saved all of it. Else 0. */
};

struct member {
    const char *name; /* From the folder. */
    uint64_t seen_ns;
    struct state state;
};

static bool read_entry(struct arena *arena, const struct journal *journal, const char *id,
                       const struct folder_move *earlier, struct entry *entry, struct error *error);

static void offer_member(struct expansion *expansion, const char *name, uint64_t seen_ns,
                         const struct state *state)
{
    const struct key key = key_of_string(name);
    if (!table_get(&expansion->indexes, key)) {
        VEC_PUSH(&expansion->arena, &expansion->members,
                 (struct member){arena_string(&expansion->arena, name), .seen_ns = UINT64_MAX});
        table_put(&expansion->indexes, key, expansion->members.count);
    }
    struct member *member = &expansion->members.items[table_get(&expansion->indexes, key) - 1];
    if (seen_ns < member->seen_ns)
        *member = (struct member){member->name, seen_ns, state_copy(expansion->reading->arena, state)};
}

static void consult_change(struct expansion *expansion, const struct entry *later,
                           const struct change *change)
{
    const char *name = path_below(change->path, expansion->move->to);
    VEC_EACH (version, &change->before) {
        if (!name || version->time_ns <= expansion->move->time_ns)
            continue;
        if (*name)
            offer_member(expansion, name, version->time_ns, &version->state);
        else if (!later->summary.running && !state_same_inode(&version->state, &change->after))
            expansion->left_ns = later->summary.end_ns;
    }
}

static bool consult_later(struct expansion *expansion, const char *own_id, struct error *error)
{
    struct strings ids;
    if (!journal_ids_since(&expansion->arena, expansion->journal, expansion->move->time_ns, &ids, error))
        return false;
    VEC_EACH (id, &ids) {
        ARENA_SCOPED(arena);
        struct entry later;
        if (equals(*id, own_id) || !entry_read_age(&arena, expansion->journal, *id, &later.summary))
            continue;
        if (expansion->left_ns && later.summary.start_ns > expansion->left_ns)
            break;
        if (!read_entry(&arena, expansion->journal, *id, expansion->move, &later, error) && errno != ENOENT)
            return false;
        VEC_EACH (change, &later.changes)
            consult_change(expansion, &later, change);
    }
    return true;
}

static bool consult_file(void *context, const char *path, const struct state *state, struct error *error)
{
    (void)error;
    struct expansion *expansion = context;
    offer_member(expansion, path_below(path, expansion->move->to), UINT64_MAX - 1, state);
    return true;
}

/* A path that the request recorded itself is left as it is. */
static void add_moved(struct reading *reading, const char *path, struct saved_version version,
                      const struct state *after, unsigned flags)
{
    struct change *change = change_of(reading, path);
    if (change->before.count)
        return;
    add_version(reading->arena, change, version, flags);
    change->after = *after;
}

static void add_member(const struct expansion *expansion, const struct member *member, unsigned flags)
{
    struct reading *reading = expansion->reading;
    const struct folder_move *move = expansion->move;
    ARENA_SCOPED(arena);
    struct saved_version version = {move->time_ns, .contents = CONTENTS_NONE};
    const char *to = path_join(reading->arena, move->to, member->name);
    add_moved(reading, to, version, &member->state, flags);
    version.state = member->state;
    if (S_ISREG(member->state.mode) && member->state.size) {
        version.contents = CONTENTS_LIVE;
        version.source = to;
    }
    add_moved(reading, path_join(&arena, move->from, member->name), version, &(struct state){0}, flags);
}

static void release_expansion(struct expansion *expansion)
{
    table_release(&expansion->indexes);
    arena_release(&expansion->arena);
}

static bool expand_move(const struct journal *journal, struct reading *reading,
                        const struct folder_move *move, struct error *error)
{
    __attribute__((cleanup(release_expansion))) struct expansion expansion = {journal, reading, .move = move};
    if (!consult_later(&expansion, reading->entry->summary.id, error) ||
        (!expansion.left_ns && !nofollow_walk(move->to, true, consult_file, &expansion, error)))
        return false;
    const unsigned flags = change_of(reading, move->from)->disposable ? FLAG_DISPOSABLE : 0;
    VEC_EACH (member, &expansion.members)
        if (member->state.mode)
            add_member(&expansion, member, flags);
    /* The folder was taken away outside safesh. An undo must not pass an empty one off as the old. */
    if (!expansion.members.count)
        add_moved(
            reading, path_join(&expansion.arena, move->from, "*"),
            (struct saved_version){move->time_ns, {.mode = S_IFREG, .size = 1}, .contents = CONTENTS_LOST},
            &(struct state){0}, flags);
    return true;
}

static bool bears_on(const struct folder_move *move, const struct folder_move *earlier)
{
    return move->time_ns > earlier->time_ns &&
           (path_within(move->from, earlier->to) || path_within(earlier->to, move->from) ||
            path_within(move->to, earlier->to) || path_within(earlier->to, move->to));
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const struct change *)left)->path, ((const struct change *)right)->path);
}

/* With `earlier`, only the moves that bear on that one are expanded. */
static bool read_entry(struct arena *arena, const struct journal *journal, const char *id,
                       const struct folder_move *earlier, struct entry *entry, struct error *error)
{
    struct reading reading = {arena, .entry = entry};
    ARENA_SCOPED(scratch);
    arena_defer(&scratch, table_release, &reading.indexes);
    if (!read_summary(&scratch, journal, id, &reading, error))
        return false;
    entry->summary.id = arena_string(arena, id);
    const char *name = path_join(&scratch, reading.folder, FORMAT_CHANGES);
    struct records *file = reading.log ? reading.log : records_open(&scratch, journal, name, error);
    if (!file || (reading.log && !records_find_end(file, error)) ||
        !records_each(file, gather, &reading, error))
        return false;
    VEC_EACH (move, &reading.moves)
        if ((!earlier || bears_on(move, earlier)) && !expand_move(journal, &reading, move, error))
            return false;
    VEC_EACH (change, &entry->changes)
        if (!change->before.count)
            return records_fail_damaged(file, error);
    return true;
}

bool entry_read(struct arena *arena, const struct journal *journal, const char *id, struct entry *entry,
                struct error *error)
{
    if (!read_entry(arena, journal, id, NULL, entry, error))
        return false;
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

/* A path's value has the offsets of its after-state and of its first version. */
enum { OFFSET_BITS = 32 };

struct change_reader {
    const char *folder;
    struct records *file;
    struct table offsets;
    void (*visit)(void *, const struct change *);
    void *context;
};

/* After-states come first. */
static bool index_change(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct change_reader *reader = context;
    if (record->kind != RECORD_AFTER && record->kind != RECORD_BEFORE)
        return true;
    const struct key key = key_of_string(record->path);
    const uint64_t known = table_get(&reader->offsets, key);
    if (offset >> OFFSET_BITS || (record->kind == RECORD_BEFORE && !known))
        return records_fail_damaged(reader->file, error);
    if (!(uint32_t)known)
        table_put(&reader->offsets, key,
                  record->kind == RECORD_AFTER ? offset << OFFSET_BITS : known | offset);
    return true;
}

struct change_reader *change_reader_open(struct arena *arena, const struct journal *journal, const char *id,
                                         struct error *error)
{
    struct change_reader *reader = ARENA_NEW(arena, struct change_reader);
    arena_defer(arena, table_release, &reader->offsets);
    reader->folder = journal_entry_folder(arena, journal, id);
    reader->file = records_open(arena, journal, path_join(arena, reader->folder, FORMAT_CHANGES), error);
    return reader->file && records_each(reader->file, index_change, reader, error) ? reader : NULL;
}

static bool read_change(struct change_reader *reader, struct arena *arena, const struct record *first,
                        uint64_t offsets, struct change *change, struct error *error)
{
    struct record after;
    *change = (struct change){.path = arena_string(arena, first->path)};
    add_version(arena, change,
                version_of(&(struct reading){arena, .folder = reader->folder}, first, change->path),
                first->flags);
    if (!records_at(reader->file, offsets >> OFFSET_BITS, &after, error))
        return false;
    change->after = state_copy(arena, &after.state);
    return true;
}

bool change_reader_find(struct change_reader *reader, struct arena *arena, const char *path,
                        struct change *change)
{
    const uint64_t offsets = table_get(&reader->offsets, key_of_string(path));
    struct record first;
    struct error unread;
    return (uint32_t)offsets && records_at(reader->file, (uint32_t)offsets, &first, &unread) &&
           read_change(reader, arena, &first, offsets, change, &unread);
}

static bool visit_saved(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct change_reader *reader = context;
    if (record->kind != RECORD_BEFORE || (record->flags & FLAG_DISPOSABLE) ||
        record->keeping <= KEEPING_NONE || record->keeping == KEEPING_LIVE)
        return true;
    const uint64_t offsets = table_get(&reader->offsets, key_of_string(record->path));
    if ((uint32_t)offsets != offset)
        return true;
    ARENA_SCOPED(arena);
    struct change change;
    if (!read_change(reader, &arena, record, offsets, &change, error))
        return false;
    reader->visit(reader->context, &change);
    return true;
}

bool change_reader_each_saved(struct change_reader *reader, void (*visit)(void *, const struct change *),
                              void *context, struct error *error)
{
    reader->visit = visit;
    reader->context = context;
    return records_each(reader->file, visit_saved, reader, error);
}
