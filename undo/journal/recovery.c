/* Repairs the log of a request that was killed, cut off by a power cut, or suspended. */
#include "undo/journal/running.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "undo/journal/blob.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/saver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

struct repair {
    const struct open_entry *entry;
    struct table paths; /* Those that have a version. */
    struct table links; /* The names of the blobs that have a record. */
    struct table live;  /* For each inode that was left live, its blob's number. */
    uint64_t blobs;
};

static bool index_record(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    (void)error;
    struct repair *repair = context;
    if (record->kind == RECORD_BEFORE)
        table_put(&repair->paths, key_of_string(record->path), offset);
    if (record->keeping == KEEPING_LIVE)
        table_put(&repair->live, (struct key){.low = record->blob}, record->state.inode);
    else if (record->blob)
        table_put(&repair->links, key_of_string(blob_name(record).text), offset);
    repair->blobs = MAX(repair->blobs, record->blob);
    return true;
}

/* The mode and the time of a deleted folder are lost with its record. */
static bool add_folders(struct repair *repair, const char *path, const struct record *file,
                        struct error *error)
{
    ARENA_SCOPED(arena);
    const char *folder = path_parent(&arena, path);
    const struct key key = key_of_string(folder);
    if (table_get(&repair->paths, key) || access(folder, F_OK) == 0 || errno != ENOENT)
        return true;
    table_put(&repair->paths, key, true);
    const struct record version = {RECORD_BEFORE, file->time_ns, .keeping = KEEPING_NONE,
                                   .state = {.mode = S_IFDIR | 0755, .mtime = file->state.ctime},
                                   .path = folder};
    return add_folders(repair, folder, file, error) && records_append(repair->entry->log, &version, error);
}

/* The link is the file itself, so it has all of its state. Blobs are numbered without gaps. */
static bool add_link(struct repair *repair, const char *name, struct error *error)
{
    const struct open_entry *entry = repair->entry;
    ARENA_SCOPED(arena);
    char *label;
    struct record link = {RECORD_BEFORE, .keeping = KEEPING_LINK, .blob = strtoull(name, &label, 10)};
    name = arena_printf(&arena, JOURNAL_KEPT "/%s", name);
    if (*label != ',' || table_get(&repair->links, key_of_string(name)))
        return true;
    link.text = label + 1;
    link.path = blob_path_of_label(&arena, entry->journal, link.text);
    if (!state_read(&arena, entry->folder, name, &link.state))
        return fail_errno(error, "cannot read %s/%s", entry->path, name);
    if (!S_ISREG(link.state.mode))
        return true;
    link.time_ns = clock_ns_of(link.state.ctime);
    if (table_get(&repair->live, (struct key){.low = link.blob}) == link.state.inode) {
        link.kind = RECORD_SAVED;
        return records_append(entry->log, &link, error);
    }
    link.blob = ++repair->blobs;
    return (renameat(entry->folder, name, entry->folder, blob_name(&link).text) == 0 ||
            fail_errno(error, "cannot rename %s/%s", entry->path, name)) &&
           add_folders(repair, link.path, &link, error) && records_append(entry->log, &link, error);
}

/* A file that was saved ahead, and whose version the cut may have taken. A later edit is someone else's. */
static bool add_if_ahead(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    (void)offset;
    struct repair *repair = context;
    if (!(record->flags & FLAG_AHEAD) || table_get(&repair->paths, key_of_string(record->path)))
        return true;
    ARENA_SCOPED(arena);
    NOFOLLOW_SCOPED(nofollow);
    struct state now;
    struct record version = *record;
    version.kind = RECORD_BEFORE;
    version.flags = 0;
    if (!nofollow_state(&nofollow, &arena, record->path, &now, error))
        return false;
    if (clock_ns_of(now.ctime) > record->time_ns + (uint64_t)NS_PER_SECOND * SAVER_AHEAD_SECONDS * 2)
        return true;
    table_put(&repair->paths, key_of_string(record->path), true);
    return add_folders(repair, record->path, &version, error) &&
           records_append(repair->entry->log, &version, error);
}

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static bool add_lost_versions(const struct open_entry *entry, struct error *error)
{
    struct repair repair = {.entry = entry};
    ARENA_SCOPED(arena);
    arena_defer(&arena, table_release, &repair.paths);
    arena_defer(&arena, table_release, &repair.links);
    arena_defer(&arena, table_release, &repair.live);
    struct strings names = {0};
    if (!folder_list(&arena, path_join(&arena, entry->path, JOURNAL_KEPT), &names))
        return errno == ENOENT || fail_errno(error, "cannot read %s", entry->path);
    if (!records_each(entry->log, index_record, &repair, error) ||
        !records_each(entry->log, add_if_ahead, &repair, error))
        return false;
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    VEC_EACH (name, &names)
        if (!add_link(&repair, *name, error))
            return false;
    return true;
}

/* A record can reach the disk before its copy, which then reads as zeros. Its call had not been let through,
 * or left the contents in the file, so they count as live. */
static bool check_copy(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    (void)offset;
    const struct open_entry *entry = context;
    if ((record->keeping != KEEPING_COPY && record->keeping != KEEPING_ARCHIVE) || !record->sample)
        return true;
    FD_SCOPED fd = blob_open(entry->folder, record);
    if (fd < 0 && errno != ENOENT)
        return fail_errno(error, "cannot read the saved version of %s", record->path);
    if (fd >= 0 && blob_sample_at(fd, blob_offset(record), record->state.size) == record->sample)
        return true;
    struct record live = *record;
    live.kind = RECORD_SAVED;
    live.keeping = KEEPING_LIVE;
    return records_append(entry->log, &live, error);
}

static bool cut_to(struct records *log, uint64_t end, struct error *error)
{
    log->end = end;
    return ftruncate(log->fd, (off_t)end) == 0 || fail_errno(error, "cannot write %s", log->name);
}

/* A power cut can leave it empty, or as zeros. */
static bool start_afresh(const struct open_entry *entry, struct error *error)
{
    const uint64_t born_ns = state_birth_ns(entry->path);
    if (!cut_to(entry->log, 0, error))
        return false;
    records_begin(entry->log);
    return records_append(
        entry->log, &(struct record){RECORD_START, .time_ns = born_ns ? born_ns : clock_epoch_ns()}, error);
}

bool recovery_repair(const struct open_entry *entry, struct error *error)
{
    struct records *log = entry->log;
    if (records_check(log, error))
        return records_find_end(log, error) && cut_to(log, log->end, error) &&
               records_each(log, check_copy, (void *)entry, error) && add_lost_versions(entry, error);
    return errno == ENODATA && start_afresh(entry, error) && add_lost_versions(entry, error);
}

struct examination {
    const struct peers *peers;
    bool differs;
    uint64_t newest_ns;
};

static bool find_suspension(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    (void)offset, (void)error;
    if (record->kind == RECORD_SUSPENDED)
        *(struct suspension *)context = (struct suspension){record->time_ns, .tag = (uint32_t)record->sample};
    return true;
}

static bool examine_version(void *context, const struct record *version, uint64_t offset, struct error *error)
{
    (void)offset;
    struct examination *examination = context;
    ARENA_SCOPED(arena);
    struct state now;
    if (version->kind != RECORD_BEFORE)
        return true;
    if (!nofollow_state_of(&arena, version->path, &now, error))
        return false;
    examination->newest_ns = MAX(examination->newest_ns, clock_ns_of(now.ctime));
    examination->differs |=
        !state_equal(&version->state, &now) && peers_holds(examination->peers, key_of_string(version->path));
    return true;
}

bool recovery_examine(struct arena *arena, const struct open_entry *entry, struct peers *peers,
                      struct suspension *suspension, struct error *error)
{
    struct examination examination = {.peers = peers};
    *suspension = (struct suspension){0};
    if (!records_each(entry->log, find_suspension, suspension, error) ||
        !peers_rejoin(arena, entry->journal, suspension->tag, peers, error) ||
        !records_each(entry->log, examine_version, &examination, error))
        return false;
    suspension->changed_ns = examination.differs ? MAX(examination.newest_ns, 1) : 0;
    return true;
}
