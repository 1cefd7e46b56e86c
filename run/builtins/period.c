#include "run/builtins/period.h"

#include "base/clock.h"
#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "config/quantity.h"
#include "git/disposable.h"
#include "store/audit.h"
#include "undo/journal/blob.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

struct oldest {
    time_t since;
    uint64_t id;
};

static void find_oldest(void *context, const cJSON *record)
{
    struct oldest *oldest = context;
    if (!json_member(record, "answer") && clock_read_stamp(json_string(record, "time", "")) >= oldest->since)
        oldest->id = strtoull(json_string(record, "id", ""), NULL, 10);
}

bool period_first_id(struct arena *arena, const char *state, const char *since, const char **first,
                     struct error *error)
{
    uint64_t seconds;
    *first = since ? since : "0";
    if (audit_is_id(*first))
        return true;
    if (!quantity_parse(QUANTITY_SECONDS, since, &seconds, error))
        return fail(error, "--since needs a request's id, as `safesh log` shows it, or an age such as 12h");
    const time_t now = time(NULL);
    struct oldest oldest = {now - (time_t)MIN(seconds, (uint64_t)now), 0};
    if (!audit_back_to(state, "0", find_oldest, &oldest, error))
        return false;
    *first = oldest.id ? arena_printf(arena, "%" PRIu64, oldest.id) : NULL;
    return true;
}

/* A path that the period touched. While its old contents are CONTENTS_LIVE they lie in a file of the
 * workspace, which later requests may save or move. */
struct touched {
    struct net_change change;
    struct state live; /* That file as it was last left. Zero if its request still runs. */
    uint64_t first_ns;
    bool rebuildable;
};

struct period {
    struct arena *arena;
    VEC(struct touched) touched;
    struct table by_path, by_live_path; /* Places in `touched`, from 1. */
};

static int compare_path(const void *path, const void *change)
{
    return strcmp(path, ((const struct change *)change)->path);
}

static bool same_contents(const struct state *left, const struct state *right)
{
    return S_ISREG(left->mode) && S_ISREG(right->mode) && left->size == right->size &&
           time_equal(left->mtime, right->mtime);
}

/* `version` begins with the path's old contents. It is longer if the file was appended to. */
static void take_source(struct period *period, struct touched *touched, const struct entry *entry,
                        const struct saved_version *version)
{
    const struct state state = touched->change.before.state;
    touched->change.before = *version;
    touched->change.before.state = state;
    touched->change.before.source = version->source ? arena_string(period->arena, version->source) : NULL;
    if (version->contents != CONTENTS_LIVE || !version->source)
        return;
    const struct change *at_source =
        bsearch(version->source, entry->changes.items, entry->changes.count, sizeof *at_source, compare_path);
    touched->live = at_source ? at_source->after : version->state;
}

/* Gives the place of the path whose old contents this change saved or moved, or 0. */
static uint64_t follow_live(struct period *period, const struct entry *entry, const struct change *change)
{
    const uint64_t place = table_get(&period->by_live_path, key_of_string(change->path));
    struct touched *touched = place ? &period->touched.items[place - 1] : NULL;
    if (!touched || touched->change.before.contents != CONTENTS_LIVE ||
        !equals(touched->change.before.source, change->path))
        return 0;
    VEC_EACH (version, &change->before) {
        if (same_contents(&version->state, &touched->live)) {
            take_source(period, touched, entry, version);
            return place;
        }
    }
    return 0;
}

/* Gives the path's place if this is its first change, or else 0. */
static uint64_t note_change(struct period *period, const struct entry *entry, const struct change *change,
                            const char *id)
{
    const struct key key = key_of_string(change->path);
    const struct saved_version *version = change->before.items;
    const uint64_t known = table_get(&period->by_path, key),
                   place = known ? known : period->touched.count + 1;
    if (!known || !period->touched.items) {
        VEC_PUSH(period->arena, &period->touched,
                 (struct touched){.change.path = arena_string(period->arena, change->path)});
        table_put(&period->by_path, key, place);
    }
    struct touched *touched = &period->touched.items[place - 1];
    touched->change.id = id;
    touched->change.time_ns = version->time_ns;
    /* A job can come to a file after a request that started later. */
    const bool is_first = !touched->first_ns || version->time_ns < touched->first_ns;
    if (!is_first)
        return 0;
    touched->first_ns = version->time_ns;
    touched->rebuildable = change->disposable;
    touched->change.before.state = version->state;
    if (version->state.target)
        touched->change.before.state.target = arena_string(period->arena, version->state.target);
    take_source(period, touched, entry, version);
    return place;
}

/* Live files are indexed last, so that a swap of two names does not follow itself. */
static void add_entry(struct period *period, const struct journal *journal, const struct entry *entry,
                      const char *id)
{
    ARENA_SCOPED(scratch);
    VEC(uint64_t) places = {0};
    VEC_EACH (change, &entry->changes)
        VEC_PUSH(&scratch, &places, follow_live(period, entry, change));
    VEC_EACH (change, &entry->changes)
        if (!journal_is_in_git(journal, change->path) && !strstr(change->path, "/.git/"))
            VEC_PUSH(&scratch, &places, note_change(period, entry, change, id));
    VEC_EACH (place, &places) {
        const struct saved_version *before = *place ? &period->touched.items[*place - 1].change.before : NULL;
        if (before && before->contents == CONTENTS_LIVE)
            table_put(&period->by_live_path, key_of_string(before->source), *place);
    }
}

/* A folder, a socket or a FIFO counts as no file. */
static void keep_only_files(struct saved_version *version)
{
    if (!S_ISREG(version->state.mode) && !S_ISLNK(version->state.mode))
        *version = (struct saved_version){.contents = CONTENTS_NONE};
}

/* What lies beyond a symlink is not the workspace's. */
static struct saved_version present(struct arena *arena, const char *path)
{
    struct saved_version version = {.contents = CONTENTS_LIVE, .source = path};
    FD_SCOPED folder = direct_open(AT_FDCWD, path_parent(arena, path), O_PATH | O_DIRECTORY, 0);
    if (folder < 0 || !state_read(arena, folder, path_name(path), &version.state))
        version.state = (struct state){0};
    keep_only_files(&version);
    return version;
}

static bool is_intact(struct arena *arena, const struct touched *touched)
{
    const struct saved_version *before = &touched->change.before;
    const struct state now = present(arena, before->source).state;
    return touched->live.mode ? same_contents(&now, &touched->live)
                              : state_same_inode(&now, &before->state) && now.size >= before->state.size;
}

/* As to git, only the owner's right to execute counts of a mode. */
static bool differs(const struct net_change *change, bool by_contents)
{
    const struct state *before = &change->before.state, *now = &change->now.state;
    if ((before->mode ^ now->mode) & (S_IFMT | S_IXUSR) || before->size != now->size)
        return true;
    if (!S_ISREG(now->mode))
        return before->target && now->target && !equals(before->target, now->target);
    if (!now->size)
        return false;
    if (!by_contents || change->before.contents == CONTENTS_LOST)
        return !same_contents(before, now);
    FD_SCOPED fd = direct_open_file(change->path, O_RDONLY);
    return !version_matches(&change->before, fd);
}

static int compare_changes(const void *left, const void *right)
{
    return strcmp(((const struct net_change *)left)->path, ((const struct net_change *)right)->path);
}

static void compare_with_present(struct arena *arena, struct touched *touched, bool named,
                                 struct net_changes *changes)
{
    struct net_change *change = &touched->change;
    keep_only_files(&change->before);
    change->now = present(arena, change->path);
    if (change->before.contents == CONTENTS_LIVE && !is_intact(arena, touched))
        change->before.contents = CONTENTS_LOST;
    const bool counted = !named && (touched->rebuildable || disposable_is_compiled(change->path));
    if (!differs(change, !counted))
        return;
    if (counted)
        changes->rebuildable++;
    else
        VEC_PUSH(arena, changes, *change);
}

bool period_changes(struct arena *arena, const struct journal *journal, const char *first,
                    const struct strings *paths, struct net_changes *changes, struct error *error)
{
    struct strings ids = {0};
    struct period period = {.arena = arena};
    *changes = (struct net_changes){0};
    if (first && !journal_ids(arena, journal, &ids, error))
        return false;
    VEC_EACH (id, &ids) {
        ARENA_SCOPED(scratch);
        struct entry entry;
        if (strtoull(*id, NULL, 10) < strtoull(first, NULL, 10))
            continue;
        if (entry_read(&scratch, journal, *id, &entry, error))
            add_entry(&period, journal, &entry, *id);
        else
            changes->unreadable += errno != ENOENT;
    }
    table_release(&period.by_path);
    table_release(&period.by_live_path);
    VEC_EACH (touched, &period.touched)
        if (!paths->count || path_within_any(touched->change.path, paths))
            compare_with_present(arena, touched, strings_contain(paths, touched->change.path), changes);
    if (changes->count)
        qsort(changes->items, changes->count, sizeof *changes->items, compare_changes);
    return true;
}
