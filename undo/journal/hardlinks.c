#include "undo/journal/hardlinks.h"

#include "base/clock.h"
#include "git/disposable.h"
#include "undo/journal/nofollow.h"

#include <fcntl.h>

struct search {
    const struct open_entry *entry;
    struct table *earliest;
    struct table origins; /* The first version of each inode with several names. */
    struct table altered; /* The same, for those that did change. */
    struct disposable disposable;
};

static bool collect(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct search *search = context;
    const struct key inode = key_of_inode(&record->state);
    const uint64_t first = table_get(&search->origins, inode);
    if (record->kind == RECORD_BEFORE && state_is_linkable(&record->state) && record->state.links > 1 &&
        !first)
        table_put(&search->origins, inode, offset);
    if (record->kind != RECORD_ALTERED || !first)
        return true;
    struct record origin;
    struct stat now;
    if (!records_at(search->entry->log, first, &origin, error))
        return false;
    if (lstat(origin.path, &now) != 0 || now.st_ino != origin.state.inode ||
        !time_equal(now.st_ctim, origin.state.ctime) || !(origin.flags & FLAG_SETTLED))
        table_put(&search->altered, inode, first);
    return true;
}

/* The number of a deleted inode is soon given to a new file. */
static bool born_after(const char *path, uint64_t time_ns)
{
    struct statx status;
    return statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status) == 0 &&
           (status.stx_mask & STATX_BTIME) &&
           (uint64_t)status.stx_btime.tv_sec * NS_PER_SECOND + status.stx_btime.tv_nsec > time_ns;
}

static bool take_over(struct search *search, const char *path, struct record version, struct error *error)
{
    version.path = path;
    version.flags = (version.flags & ~(unsigned)FLAG_DISPOSABLE) | FLAG_SIBLING;
    if (disposable_test(&search->disposable, path, version.state.mode, version.state.ctime))
        version.flags |= FLAG_DISPOSABLE;
    const uint64_t offset = records_append(search->entry->log, &version, error);
    if (offset)
        table_put(search->earliest, key_of_string(path), offset);
    if (search->entry->peers)
        peers_claim(search->entry->peers, key_of_string(path));
    return offset != 0;
}

/* A name that was first touched after the file had changed through another. */
static bool visit_recorded(void *context, const struct record *record, uint64_t offset, struct error *error)
{
    struct search *search = context;
    if (record->kind != RECORD_BEFORE || (record->flags & FLAG_SIBLING) || !state_is_linkable(&record->state))
        return true;
    const uint64_t first = table_get(&search->altered, key_of_inode(&record->state));
    if (!first || first >= offset || table_get(search->earliest, key_of_string(record->path)) != offset)
        return true;
    struct record origin;
    return records_at(search->entry->log, first, &origin, error) &&
           take_over(search, record->path, origin, error);
}

static bool visit_found(void *context, const char *path, const struct state *state, struct error *error)
{
    struct search *search = context;
    const uint64_t first = state_is_linkable(state) ? table_get(&search->altered, key_of_inode(state)) : 0;
    if (!first || table_get(search->earliest, key_of_string(path)))
        return true;
    struct record origin;
    return records_at(search->entry->log, first, &origin, error) &&
           (born_after(path, origin.time_ns) || take_over(search, path, origin, error));
}

bool hardlinks_record(const struct open_entry *entry, struct table *earliest, struct error *error)
{
    struct search search = {entry, .earliest = earliest,
                            .disposable = {.config = entry->journal->config, .view = entry->journal->view}};
    ARENA_SCOPED(arena);
    arena_defer(&arena, table_release, &search.origins);
    arena_defer(&arena, table_release, &search.altered);
    arena_defer(&arena, disposable_release, &search.disposable);
    if (!records_each(entry->log, collect, &search, error))
        return false;
    return !search.altered.count ||
           (records_each(entry->log, visit_recorded, &search, error) &&
            nofollow_walk(entry->journal->view->workspace, false, visit_found, &search, error));
}
