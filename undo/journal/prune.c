#include "undo/journal/prune.h"

#include "base/path.h"
#include "base/table.h"
#include "store/audit.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const shelves[] = {JOURNAL_KEPT, JOURNAL_DISPOSABLE};

/* What cannot be removed now goes when the entry expires. */
static void sweep_shelves(const struct draft *draft, const struct table *used)
{
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(shelves); i++) {
        DIR *blob_folder = opendir(path_join(&arena, draft->path, shelves[i]));
        if (!blob_folder)
            continue;
        for (const struct dirent *item; (item = readdir(blob_folder));)
            if (audit_is_id(item->d_name) &&
                !table_get(used, (struct key){.low = strtoull(item->d_name, NULL, 10)}))
                unlinkat(dirfd(blob_folder), item->d_name, 0);
        closedir(blob_folder);
        unlinkat(draft->folder, shelves[i], AT_REMOVEDIR);
    }
}

static bool note_used(void *used, const struct record *record, uint64_t offset, struct error *error)
{
    (void)error;
    if (record->keeping == KEEPING_COPY)
        table_put(used, (struct key){.low = record->blob}, offset);
    return true;
}

bool sweep_blobs(const struct draft *draft, struct error *error)
{
    struct table used = {0};
    ARENA_SCOPED(arena);
    arena_defer(&arena, table_release, &used);
    const char *name = path_join(&arena, draft->path, FORMAT_CHANGES);
    struct records *changes = records_open(&arena, name, error);
    if (!changes || !records_each(changes, note_used, &used, error))
        return false;
    sweep_shelves(draft, &used);
    return true;
}

bool sweep_entry(const struct draft *draft, struct error *error)
{
    sweep_shelves(draft, &(struct table){0});
    unlinkat(draft->folder, FORMAT_CHANGES, 0);
    unlinkat(draft->folder, FORMAT_SUMMARY_DRAFT, 0);
    return rmdir(draft->path) == 0 || fail_errno(error, "cannot remove %s", draft->path);
}
