/* Turns the log of an entry into its changes and summary. It needs nothing but the log. */
#include "undo/journal/running.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "undo/journal/blob.h"
#include "undo/journal/blocks.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

static const char *const blob_folders[] = {JOURNAL_KEPT, JOURNAL_DISPOSABLE};

/* What cannot be removed now goes when the entry expires. */
static void remove_unused(const struct open_entry *entry, const struct table used[static 2])
{
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(blob_folders); i++) {
        DIR *blob_folder = opendir(path_join(&arena, entry->path, blob_folders[i]));
        if (!blob_folder)
            continue;
        for (const struct dirent *item; (item = readdir(blob_folder));)
            if (item->d_name[0] != '.' && !table_get(&used[i], key_of_string(item->d_name)))
                unlinkat(dirfd(blob_folder), item->d_name, 0);
        closedir(blob_folder);
        unlinkat(entry->folder, blob_folders[i], AT_REMOVEDIR);
    }
}

struct pruning {
    const struct open_entry *entry;
    struct table used[COUNT_OF(blob_folders)]; /* The names in each folder. */
};

/* A large blob also becomes the base of its path's next one. A deleted file's is none, since it was not
 * replaced. */
static bool note_used(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct pruning *pruning = context;
    const struct open_entry *entry = pruning->entry;
    if (record->kind != RECORD_BEFORE || !record->blob || record->keeping == KEEPING_LOST ||
        record->keeping == KEEPING_LIVE)
        return true;
    const bool expires = record->flags & FLAG_EXPIRES;
    struct table *used = &pruning->used[expires];
    const struct blob_name name = blob_name(record);
    table_put(used, key_of_string(path_name(name.text)), offset);
    if (record->keeping == KEEPING_BLOCKS) {
        ARENA_SCOPED(arena);
        BLOCK_READER_SCOPED(map);
        if (!blocks_open(&map, path_join(&arena, entry->path, name.text), true) ||
            !blocks_list_packs(&map, used, &(uint64_t){0}))
            return expires || fail_errno(error, "cannot read the saved version of %s", record->path);
    }
    if (record->keeping == KEEPING_BLOCKS ||
        (record->state.size > BLOB_MAX_PLAIN && !expires && !(record->flags & FLAG_DELETED) &&
         !journal_is_in_git(entry->journal, record->path)))
        blob_set_base(entry->journal, entry->id, record);
    return true;
}

/* Removes the blobs that no change refers to. It goes by the changes on disk, so it can be run again. */
static bool prune_blobs(const struct open_entry *entry, struct error *error)
{
    struct pruning pruning = {.entry = entry};
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(pruning.used); i++)
        arena_defer(&arena, table_release, &pruning.used[i]);
    const char *name = path_join(&arena, entry->path, FORMAT_CHANGES);
    struct records *changes = records_open(&arena, entry->journal, name, error);
    if (!changes || !records_each(changes, note_used, &pruning, error))
        return false;
    remove_unused(entry, pruning.used);
    return true;
}

/* Removes the folder of an entry that has no summary. */
static bool prune_entry(const struct open_entry *entry, struct error *error)
{
    remove_unused(entry, (struct table[2]){0});
    unlinkat(entry->folder, FORMAT_CHANGES, 0);
    unlinkat(entry->folder, FORMAT_SUMMARY_NEW, 0);
    return rmdir(entry->path) == 0 || fail_errno(error, "cannot remove %s", entry->path);
}

static struct records *create(struct arena *arena, const struct open_entry *entry, const char *name,
                              struct error *error)
{
    const int fd = openat(entry->folder, name, O_WRONLY | O_APPEND | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    struct records *records = records_of(arena, entry->journal, fd, path_join(arena, entry->path, name));
    records_begin(records);
    return fd >= 0 || fail_errno(error, "cannot write %s", records->name) ? records : NULL;
}

static bool write_out(const struct open_entry *entry, struct records *file, struct error *error)
{
    return records_flush(file, error) &&
           (sync_add(entry->unsynced, &file->fd) || fail_errno(error, "cannot sync %s", file->name));
}

/* The rename is the moment at which the entry is finished. A power cut that keeps it keeps the files too. */
static bool commit(const struct open_entry *entry, struct error *error)
{
    return (sync_write_out(entry->unsynced) &&
            renameat(entry->folder, FORMAT_SUMMARY_NEW, entry->folder, FORMAT_SUMMARY) == 0 &&
            (!entry->unsynced->due_ms ||
             sync_commit(entry->unsynced, entry->journal->view->state, entry->folder))) ||
           fail_errno(error, "cannot write %s/" FORMAT_SUMMARY, entry->path);
}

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
    return write_out(entry, file, error) && commit(entry, error);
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
    summary->kept_bytes += roundup(changes->end + changes->unwritten.length, DISK_BLOCK) + DISK_BLOCK;
    return write_out(entry, changes, error) && write_summary(entry, summary, error) &&
           prune_blobs(entry, error);
}

static bool remove_log(const struct open_entry *entry, struct error *error)
{
    return unlink(entry->log->name) == 0 || fail_errno(error, "cannot remove %s", entry->log->name);
}

bool finish_empty(const struct open_entry *entry, struct error *error)
{
    return prune_entry(entry, error) && remove_log(entry, error);
}

bool finish_entry(struct arena *arena, const struct open_entry *entry, bool interrupted,
                  struct entry_summary *summary, struct error *error)
{
    *summary = (struct entry_summary){.id = entry->id, .interrupted = interrupted};
    const bool closed = interrupted && faccessat(entry->folder, FORMAT_SUMMARY, F_OK, 0) == 0;
    return (closed ? prune_blobs(entry, error) : close_entry(arena, entry, summary, error)) &&
           remove_log(entry, error);
}
