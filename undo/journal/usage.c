#include "undo/journal/usage.h"

#include "base/file.h"
#include "base/path.h"
#include "store/state.h"
#include "undo/journal/entry.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USAGE_FORMAT = 1, USAGE_MAX_BYTES = 1 << 20 };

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
    const char *path = path_join(&usage->arena, journal->folder, "usage");
    struct text file = {.arena = &usage->arena};
    usage->fd = state_open_locked(path, 0, error);
    if (usage->fd < 0)
        return false;
    if (!fd_read_all(usage->fd, USAGE_MAX_BYTES, &file))
        return fail_errno(error, "cannot read %s", path);
    parse(usage, &file);
    return true;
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
    struct usage_row total = {.kept = usage->head.kept};
    VEC_EACH (row, &usage->rows) {
        total.kept += row->kept;
        total.disposable += row->disposable;
    }
    return total;
}

enum { RECOUNT_TRIES = 5 };

/* What the entries themselves say. */
struct totals {
    uint64_t entries, kept;
    VEC(uint64_t) running;
    VEC(struct usage_row) with_disposable;
};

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
        if (summary.running) {
            VEC_PUSH(arena, &totals->running, usage_id(*id));
            continue;
        }
        totals->kept += summary.kept_bytes;
        if (summary.disposable_bytes)
            VEC_PUSH(arena, &totals->with_disposable,
                     (struct usage_row){.id = usage_id(*id), .disposable = summary.disposable_bytes});
    }
    return true;
}

static bool is_running(const struct totals *totals, uint64_t id)
{
    VEC_EACH (running, &totals->running)
        if (*running == id)
            return true;
    return false;
}

/* A summary still names disposable files that have been dropped, so a sound account is believed on those. */
static void adopt(struct usage *usage, const struct totals *totals)
{
    for (size_t i = usage->rows.count; i-- > 0;) {
        struct usage_row *row = &usage->rows.items[i];
        if (is_running(totals, row->id))
            continue;
        row->running = row->kept = 0;
        if (!row->disposable)
            usage_remove_row(usage, row);
    }
    VEC_EACH (row, &totals->with_disposable)
        if (!usage->head.counted && !usage_row(usage, row->id))
            VEC_PUSH(&usage->arena, &usage->rows, *row);
    usage->head.kept = totals->kept;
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
