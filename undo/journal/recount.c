#include "undo/journal/recount.h"

#include "undo/journal/entry.h"
#include "undo/journal/usage.h"

enum { RECOUNT_TRIES = 5 };

/* What the entries themselves say. */
struct census {
    uint64_t entries, kept;
    VEC(uint64_t) running;
    VEC(struct usage_row) with_disposable;
};

static bool take_census(struct arena *arena, const struct journal *journal, struct census *census,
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
        census->entries++;
        if (summary.running) {
            VEC_PUSH(arena, &census->running, usage_id(*id));
            continue;
        }
        census->kept += summary.kept_bytes;
        if (summary.disposable_bytes)
            VEC_PUSH(arena, &census->with_disposable,
                     (struct usage_row){.id = usage_id(*id), .disposable = summary.disposable_bytes});
    }
    return true;
}

static bool census_has_running(const struct census *census, uint64_t id)
{
    VEC_EACH (running, &census->running)
        if (*running == id)
            return true;
    return false;
}

/* A summary still names disposable files that have been dropped, so a sound account is believed on those. */
static void adopt(struct usage *usage, const struct census *census)
{
    for (size_t i = usage->rows.count; i-- > 0;) {
        struct usage_row *row = &usage->rows.items[i];
        if (census_has_running(census, row->id))
            continue;
        row->running = row->kept = 0;
        if (!row->disposable)
            usage_remove_row(usage, row);
    }
    VEC_EACH (row, &census->with_disposable)
        if (!usage->head.counted && !usage_row(usage, row->id))
            VEC_PUSH(&usage->arena, &usage->rows, *row);
    usage->head.kept = census->kept;
    usage->head.counted = true;
    usage->head.generation++;
}

/* Entries are read without the lock, so the result counts only if nothing was booked meanwhile. */
bool recount_usage(const struct journal *journal, uint64_t *entries, struct error *error)
{
    USAGE_SCOPED(usage);
    if (!usage_open(journal, &usage, error))
        return false;
    for (int tries = 0; tries < RECOUNT_TRIES; tries++) {
        ARENA_SCOPED(arena);
        struct census census = {0};
        const uint64_t generation = usage.head.generation;
        usage_close(&usage);
        if (!take_census(&arena, journal, &census, error) || !usage_open(journal, &usage, error))
            return false;
        *entries = census.entries;
        if (usage.head.generation == generation) {
            adopt(&usage, &census);
            return usage_save(&usage, error);
        }
    }
    return true;
}
