#include "undo/journal/usage.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "store/state.h"
#include "undo/journal/blocks.h"
#include "undo/journal/entry.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { USAGE_FORMAT = 2, USAGE_MAX_BYTES = 1 << 20 };

#define USAGE_FILE "usage"

/* The file never shrinks, so stale rows may follow the counted ones. */
static void parse(struct usage *usage, const struct text *file)
{
    struct usage_head head;
    if (file->length < sizeof head)
        return;
    memcpy(&head, file->bytes, sizeof head);
    if (head.format != USAGE_FORMAT ||
        head.row_count > (file->length - sizeof head) / sizeof(struct usage_row))
        return;
    usage->head = head;
    for (size_t i = 0; i < head.row_count; i++) {
        struct usage_row row;
        memcpy(&row, file->bytes + sizeof head + i * sizeof row, sizeof row);
        VEC_PUSH(&usage->arena, &usage->rows, row);
    }
}

bool usage_open(const struct journal *journal, struct usage *usage, struct error *error)
{
    const char *path = path_join(&usage->arena, journal->folder, USAGE_FILE);
    struct text file = {.arena = &usage->arena};
    usage->fd = state_open_locked(path, 0, error);
    if (usage->fd < 0)
        return false;
    if (!fd_read_all(usage->fd, USAGE_MAX_BYTES, &file))
        return fail_errno(error, "cannot read %s", path);
    parse(usage, &file);
    return true;
}

void usage_peek(const struct journal *journal, struct usage *usage)
{
    struct text file = {.arena = &usage->arena};
    struct error ignored;
    if (file_read(path_join(&usage->arena, journal->folder, USAGE_FILE), USAGE_MAX_BYTES, &file, &ignored))
        parse(usage, &file);
}

bool usage_save(struct usage *usage, struct error *error)
{
    struct text file = {.arena = &usage->arena};
    usage->head.format = USAGE_FORMAT;
    usage->head.row_count = usage->rows.count;
    text_add_bytes(&file, (const char *)&usage->head, sizeof usage->head);
    VEC_EACH (row, &usage->rows)
        text_add_bytes(&file, (const char *)row, sizeof *row);
    return (lseek(usage->fd, 0, SEEK_SET) == 0 && fd_write_all(usage->fd, file.bytes, file.length)) ||
           fail_errno(error, "cannot write the undo journal's account");
}

void usage_close(struct usage *usage)
{
    fd_close(&usage->fd);
    arena_release(&usage->arena);
    *usage = (struct usage){.fd = -1};
}

uint64_t usage_id(const char *id)
{
    return strtoull(id, NULL, 10);
}

struct usage_row *usage_row(struct usage *usage, uint64_t id)
{
    VEC_EACH (row, &usage->rows)
        if (row->id == id)
            return row;
    return NULL;
}

void usage_remove_row(struct usage *usage, struct usage_row *row)
{
    const struct usage_row *end = usage->rows.items + usage->rows.count--;
    memmove(row, row + 1, (size_t)(end - row - 1) * sizeof *row);
}

struct usage_row usage_total(const struct usage *usage)
{
    struct usage_row total = {.kept = usage->head.kept, .disposable = usage->head.disposable};
    VEC_EACH (row, &usage->rows) {
        total.kept += row->kept;
        total.disposable += row->disposable;
    }
    return total;
}

uint64_t usage_less(uint64_t amount, uint64_t taken)
{
    return amount - MIN(amount, taken);
}

enum { RECOUNT_TRIES = 5 };

/* What the files themselves say. */
struct totals {
    uint64_t entries;
    struct usage_row bytes;
    VEC(uint64_t) running;
};

/* What entries share counts in equal parts. A rebuildable link counts in full, whatever other names it has.
 */
static void measure(const char *folder, struct usage_row *bytes)
{
    ARENA_SCOPED(arena);
    struct strings names = {0};
    (void)!folder_list(&arena, folder, &names); /* It may just have expired. */
    uint64_t *sum = equals(path_name(folder), JOURNAL_DISPOSABLE) ? &bytes->disposable : &bytes->kept;
    VEC_EACH (name, &names) {
        ARENA_SCOPED(scratch);
        const char *path = path_join(&scratch, folder, *name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            measure(path, bytes);
        else if (sum == &bytes->kept || **name == PREFIX_PACK)
            *sum += state_of(&status).space / MAX(status.st_nlink, 1);
        else
            *sum += state_of(&status).space;
    }
}

static bool count_entries(struct arena *arena, const struct journal *journal, struct totals *totals,
                          struct error *error)
{
    struct strings ids;
    if (!journal_ids(arena, journal, &ids, error))
        return false;
    VEC_EACH (id, &ids) {
        ARENA_SCOPED(scratch);
        struct entry_summary summary;
        if (!entry_read_age(&scratch, journal, *id, &summary))
            continue;
        totals->entries++;
        if (summary.running)
            VEC_PUSH(arena, &totals->running, usage_id(*id));
        else
            measure(journal_entry_folder(&scratch, journal, *id), &totals->bytes);
    }
    measure(path_join(arena, journal->folder, JOURNAL_TRASH), &totals->bytes);
    return true;
}

static bool is_running(const struct totals *totals, uint64_t id)
{
    VEC_EACH (running, &totals->running)
        if (*running == id)
            return true;
    return false;
}

static void adopt(struct usage *usage, const struct totals *totals)
{
    for (size_t i = usage->rows.count; i-- > 0;)
        if (!is_running(totals, usage->rows.items[i].id))
            usage_remove_row(usage, &usage->rows.items[i]);
    usage->head.kept = totals->bytes.kept;
    usage->head.disposable = totals->bytes.disposable;
    usage->head.counted = true;
    usage->head.generation++;
}

/* Entries are read without the lock, so the result counts only if nothing was booked meanwhile. */
bool usage_recount(const struct journal *journal, uint64_t *entries, struct error *error)
{
    USAGE_SCOPED(usage);
    if (!usage_open(journal, &usage, error))
        return false;
    for (int tries = 0; tries < RECOUNT_TRIES; tries++) {
        ARENA_SCOPED(arena);
        struct totals totals = {0};
        const uint64_t generation = usage.head.generation;
        usage_close(&usage);
        if (!count_entries(&arena, journal, &totals, error) || !usage_open(journal, &usage, error))
            return false;
        *entries = totals.entries;
        if (usage.head.generation == generation) {
            adopt(&usage, &totals);
            return usage_save(&usage, error);
        }
    }
    return true;
}
