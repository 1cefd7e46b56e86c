#include "undo/journal/finish.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/table.h"
#include "store/audit.h"
#include "undo/journal/compare.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const blob_folders[] = {JOURNAL_KEPT, JOURNAL_DISPOSABLE};

/* What cannot be removed now goes when the entry expires. */
static void remove_unused(const struct open_entry *entry, const struct table *used)
{
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(blob_folders); i++) {
        DIR *blob_folder = opendir(path_join(&arena, entry->path, blob_folders[i]));
        if (!blob_folder)
            continue;
        for (const struct dirent *item; (item = readdir(blob_folder));)
            if (audit_is_id(item->d_name) &&
                !table_get(used, (struct key){.low = strtoull(item->d_name, NULL, 10)}))
                unlinkat(dirfd(blob_folder), item->d_name, 0);
        closedir(blob_folder);
        unlinkat(entry->folder, blob_folders[i], AT_REMOVEDIR);
    }
}

static bool note_used(void *used, const struct record *record, uint64_t offset, struct error *error)
{
    (void)error;
    if (record->keeping == KEEPING_COPY)
        table_put(used, (struct key){.low = record->blob}, offset);
    return true;
}

/* Removes the blobs that no change refers to. It goes by the changes on disk, so it can be run again. */
static bool prune_blobs(const struct open_entry *entry, struct error *error)
{
    struct table used = {0};
    ARENA_SCOPED(arena);
    arena_defer(&arena, table_release, &used);
    const char *name = path_join(&arena, entry->path, FORMAT_CHANGES);
    struct records *changes = records_open(&arena, name, error);
    if (!changes || !records_each(changes, note_used, &used, error))
        return false;
    remove_unused(entry, &used);
    return true;
}

/* Removes the folder of an entry that has no summary. */
static bool prune_entry(const struct open_entry *entry, struct error *error)
{
    remove_unused(entry, &(struct table){0});
    unlinkat(entry->folder, FORMAT_CHANGES, 0);
    unlinkat(entry->folder, FORMAT_SUMMARY_NEW, 0);
    return rmdir(entry->path) == 0 || fail_errno(error, "cannot remove %s", entry->path);
}

static struct records *create(struct arena *arena, const struct open_entry *entry, const char *name,
                              struct error *error)
{
    const int fd = openat(entry->folder, name, O_WRONLY | O_APPEND | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    struct records *records = records_of(arena, fd, path_join(arena, entry->path, name));
    records_begin(records);
    return fd >= 0 || fail_errno(error, "cannot write %s", records->name) ? records : NULL;
}

/* The rename is the moment at which the entry is finished. */
static bool write_summary(const struct open_entry *entry, const struct entry_summary *summary,
                          struct error *error)
{
    ARENA_SCOPED(arena);
    struct records *file = create(&arena, entry, FORMAT_SUMMARY_NEW, error);
    if (!file || !records_add(file, &(struct record){.kind = RECORD_SUMMARY, .summary = *summary}, error))
        return false;
    VEC_EACH (id, &summary->undoes)
        if (!records_add(file, &(struct record){.kind = RECORD_UNDONE, .text = *id}, error))
            return false;
    return records_flush(file, error) &&
           (renameat(entry->folder, FORMAT_SUMMARY_NEW, entry->folder, FORMAT_SUMMARY) == 0 ||
            fail_errno(error, "cannot write %s", file->name));
}

static bool close_entry(struct arena *arena, const struct open_entry *entry, struct entry_summary *summary,
                        struct error *error)
{
    ARENA_SCOPED(scratch);
    struct records *changes = create(&scratch, entry, FORMAT_CHANGES, error);
    bool worth_keeping;
    if (!changes || !compare_log(arena, entry, changes, summary, &worth_keeping, error))
        return false;
    summary->end_ns = clock_epoch_ns();
    if (!worth_keeping)
        return prune_entry(entry, error);
    summary->kept_bytes += changes->end + changes->unwritten.length;
    return records_flush(changes, error) && write_summary(entry, summary, error) && prune_blobs(entry, error);
}

bool finish_entry(struct arena *arena, const struct open_entry *entry, bool interrupted,
                  struct entry_summary *summary, struct error *error)
{
    *summary = (struct entry_summary){.id = entry->id, .interrupted = interrupted};
    const bool closed = interrupted && faccessat(entry->folder, FORMAT_SUMMARY, F_OK, 0) == 0;
    if (!(closed ? prune_blobs(entry, error) : close_entry(arena, entry, summary, error)))
        return false;
    return unlink(entry->log->name) == 0 || fail_errno(error, "cannot remove %s", entry->log->name);
}
