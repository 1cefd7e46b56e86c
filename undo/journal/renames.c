/* Records a rename without copying anything large.
 *
 * What moves stays live (saver.h). A large folder is not even walked: one record stands for all that it
 * holds, until this request touches something in it. entry.c works out the rest when the entry is read. */
#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MAX_WALKED = 100, MAX_UNEXPANDED = 256 };
/* Stands for a thread, so that a rename can lock both its paths. */
enum { RENAME_SOURCE = -1 };

struct walk {
    struct recorder *recorder;
    const struct rename *rename;
    const char *place; /* Where the folder is now: at `from`, or already at `to`. */
    struct nofollow arrival;
    bool took_live;
};

static bool is_at(const char *path, const struct state *state)
{
    struct stat now;
    return lstat(path, &now) == 0 && now.st_dev == state->device && now.st_ino == state->inode;
}

/* A write to the destination that was let through may not have happened yet, and would then hit what arrives.
 */
static enum touch touch_for(const struct recorder *recorder, const struct rename *rename, const char *to)
{
    return rename->is_contested || !journal_root_of(recorder->journal, to) ||
                   recording_has_written(recorder, to)
               ? TOUCH_WRITE
               : TOUCH_CARRY;
}

static bool add_member(void *context, const char *place, const struct state *state, struct error *error)
{
    struct walk *walk = context;
    struct recorder *recorder = walk->recorder;
    ARENA_SCOPED(arena);
    const char *name = path_below(place, walk->place);
    const char *from = path_join(&arena, walk->rename->from, name),
               *to = path_join(&arena, walk->rename->to, name);
    struct state there = {0};
    /* The destination comes first: after a kill in between, a live file is found only at a recorded path.
     * Something is there only in an exchange, whose other half records it, or if the rename will fail. */
    if (journal_root_of(recorder->journal, to) &&
        ((walk->place != walk->rename->to && !nofollow_state(&walk->arrival, &arena, to, &there, error)) ||
         (!there.mode && !recording_add(recorder, to, to, there, TOUCH_NAME, error))))
        return false;
    recorder->took_live = false;
    if (journal_root_of(recorder->journal, from) &&
        !recording_add(recorder, from, place, *state, touch_for(recorder, walk->rename, to), error))
        return false;
    walk->took_live |= recorder->took_live;
    if (state_is_linkable(state) && state->links > 1)
        hardlinks_note(&recorder->hardlinks, to);
    return true;
}

static void note_under_way(struct recorder *recorder, const struct rename *rename)
{
    recorder->under_way = (struct rename){arena_string(recorder->arena, rename->from),
                                          arena_string(recorder->arena, rename->to), .state = rename->state};
}

static bool add_members(struct recorder *recorder, const struct rename *rename, const char *place,
                        struct error *error)
{
    struct walk walk = {recorder, rename, .place = place};
    const bool added = nofollow_walk(place, true, add_member, &walk, error);
    nofollow_release(&walk.arrival);
    if (walk.took_live && place == rename->from)
        note_under_way(recorder, rename);
    return added;
}

static bool append_move(struct recorder *recorder, const struct rename *rename, struct state state,
                        struct error *error)
{
    const struct record move = {RECORD_MOVE, clock_epoch_ns(), .state = state, .path = rename->from,
                                .text = rename->to};
    return saver_append(&recorder->saver, &move, error) != 0;
}

/* The rename may have failed, or may land during the walk. If another request has taken the folder away, the
 * record stands. */
static bool expand(struct recorder *recorder, const struct rename *rename, struct error *error)
{
    if (is_at(rename->from, &rename->state) && !add_members(recorder, rename, rename->from, error))
        return false;
    const bool landed = is_at(rename->to, &rename->state);
    if (landed && !add_members(recorder, rename, rename->to, error))
        return false;
    return !(landed || is_at(rename->from, &rename->state)) ||
           append_move(recorder, rename, (struct state){0}, error);
}

static bool is_related(const char *left, const char *right)
{
    return path_within(left, right) || path_within(right, left);
}

bool renames_expand(struct recorder *recorder, const char *path, struct error *error)
{
    for (size_t i = recorder->unexpanded.count; i-- > 0;) {
        struct rename *rename = &recorder->unexpanded.items[i];
        if (path && !is_related(path, rename->from) && !is_related(path, rename->to))
            continue;
        /* The versions date from the rename: another request may have seen its result since. */
        recorder->expanding = rename;
        const bool expanded = expand(recorder, rename, error);
        recorder->expanding = NULL;
        if (!expanded)
            return false;
        *rename = recorder->unexpanded.items[--recorder->unexpanded.count];
    }
    return true;
}

/* While a rename is under way, a call can meet a live file that is not yet, or no longer, at its path.
 * Looking at the old place first cannot miss it. */
static bool guard_under_way(struct recorder *recorder, const char *path, enum touch touch,
                            struct error *error)
{
    const struct rename rename = recorder->under_way;
    const char *places[] = {rename.from, rename.to};
    const char *rest = path_below(path, rename.to);
    if (!rest && S_ISDIR(rename.state.mode))
        rest = path_below(path, rename.from);
    if (is_at(rename.to, &rename.state))
        recorder->under_way = (struct rename){0};
    ARENA_SCOPED(arena);
    for (size_t i = 0; rest && i < COUNT_OF(places); i++) {
        NOFOLLOW_SCOPED(nofollow);
        const char *twin = *rest ? path_join(&arena, places[i], rest) : places[i];
        struct state state;
        if (!nofollow_state(&nofollow, &arena, twin, &state, error) ||
            !saver_guard(&recorder->saver, twin, &state, touch, error))
            return false;
    }
    return true;
}

bool renames_guard(struct recorder *recorder, const char *path, enum touch touch, struct error *error)
{
    return renames_expand(recorder, path, error) && (!recorder->under_way.from || touch == TOUCH_ALIAS ||
                                                     guard_under_way(recorder, path, touch, error));
}

/* Takes what the folder holds off `*budget`. True once that is used up. */
static bool exceeds(const char *folder, size_t *budget)
{
    ARENA_SCOPED(arena);
    struct strings folders = {0};
    DIR *stream = folder_open(folder);
    for (const struct dirent *entry; stream && *budget && (entry = readdir(stream));) {
        if (equals(entry->d_name, ".") || equals(entry->d_name, ".."))
            continue;
        --*budget;
        if (dirent_is_folder(stream, entry))
            strings_add(&arena, &folders, path_join(&arena, folder, entry->d_name));
    }
    if (stream)
        closedir(stream);
    for (size_t i = 0; *budget && i < folders.count; i++)
        exceeds(folders.items[i], budget);
    return !*budget;
}

/* Only if the request has no versions in either place, which would have to move along. */
static bool may_stay_unexpanded(const struct recorder *recorder, const struct rename *rename)
{
    const char *root = journal_root_of(recorder->journal, rename->from);
    return root && !rename->is_contested && !recorder->relocation.happened &&
           root == journal_root_of(recorder->journal, rename->to) &&
           recorder->unexpanded.count < MAX_UNEXPANDED &&
           !table_get(&recorder->busy, key_of_string(rename->from)) &&
           !table_get(&recorder->busy, key_of_string(rename->to)) &&
           faccessat(AT_FDCWD, rename->to, F_OK, AT_SYMLINK_NOFOLLOW) != 0 &&
           exceeds(rename->from, &(size_t){MAX_WALKED});
}

static bool move_folder(struct recorder *recorder, const struct rename *rename, struct error *error)
{
    if (!may_stay_unexpanded(recorder, rename))
        return add_members(recorder, rename, rename->from, error);
    if (!append_move(recorder, rename, rename->state, error))
        return false;
    VEC_PUSH(recorder->arena, &recorder->unexpanded,
             (struct rename){arena_string(recorder->arena, rename->from),
                             arena_string(recorder->arena, rename->to), rename->state,
                             .time_ns = clock_epoch_ns(), .file_ns = clock_file_ns()});
    peers_announce(&recorder->peers); /* Nothing else tells them that those paths have changed. */
    hardlinks_release(&recorder->hardlinks);
    return true;
}

static bool move_file(struct recorder *recorder, const struct rename *rename, struct error *error)
{
    if (rename->state.links > 1)
        hardlinks_note(&recorder->hardlinks, rename->to);
    if (!saver_is_live(&recorder->saver, &rename->state))
        return true;
    note_under_way(recorder, rename);
    return saver_guard(&recorder->saver, rename->from, &rename->state,
                       touch_for(recorder, rename, rename->to), error);
}

/* A file that has a copy is safe anyway, but a link would lead the other request's call to another file. That
 * request may have claimed the path while this one waited. */
static bool lock_arrival(struct recorder *recorder, struct rename *rename, struct error *error)
{
    const struct state *state = &rename->state;
    const bool leads_elsewhere = !S_ISDIR(state->mode) && (S_ISLNK(state->mode) || state->links > 1);
    if (S_ISDIR(state->mode) || leads_elsewhere || saver_is_live(&recorder->saver, state))
        rename->is_contested =
            !peers_lock_arrival(&recorder->peers, recording_name(recorder, rename->to), !leads_elsewhere);
    peers_claim(&recorder->peers, key_of_string(rename->to));
    errno = EBUSY;
    return !rename->is_contested || !leads_elsewhere ||
           fail(error,
                "a link was not made or moved, since another request is changing that path: try again");
}

/* The state without its attributes and target, which take more calls to read. */
static bool identify(const char *path, struct state *state, struct error *error)
{
    ARENA_SCOPED(arena);
    struct stat status;
    if (lstat(path, &status) == 0)
        *state = state_of(&status);
    else if (!nofollow_state_of(&arena, path, state, error))
        return false;
    state->attributes = state->target = NULL;
    return true;
}

static bool move(struct recorder *recorder, const char *from, const char *to, struct error *error)
{
    struct rename rename = {from, .to = to};
    if (!identify(from, &rename.state, error) || !lock_arrival(recorder, &rename, error))
        return false;
    return S_ISDIR(rename.state.mode) ? move_folder(recorder, &rename, error)
                                      : move_file(recorder, &rename, error);
}

bool recorder_move(struct recorder *recorder, const char *from, const char *to, bool exchange,
                   struct error *error)
{
    if (!journal_root_of(recorder->journal, from) && !journal_root_of(recorder->journal, to))
        return true;
    return recording_lock(recorder, RENAME_SOURCE, from, error) &&
           recorder_touch(recorder, from, TOUCH_ALIAS, error) &&
           recorder_touch(recorder, to, exchange ? TOUCH_ALIAS : TOUCH_NAME, error) &&
           move(recorder, from, to, error) && (!exchange || move(recorder, to, from, error));
}

bool recorder_link(struct recorder *recorder, const char *from, const char *to, struct error *error)
{
    struct rename link = {from, to, .state.mode = S_IFLNK};
    if (!recorder_touch(recorder, to, TOUCH_NAME, error) ||
        (from &&
         (!recorder_touch(recorder, from, TOUCH_ALIAS, error) || !identify(from, &link.state, error))))
        return false;
    if (recorder->peers.counters && !lock_arrival(recorder, &link, error))
        return false;
    if (!from)
        return true;
    hardlinks_note(&recorder->hardlinks, from);
    hardlinks_note(&recorder->hardlinks, to);
    recorder->saver.watchful = true;
    return !link.is_contested || saver_guard(&recorder->saver, from, &link.state, TOUCH_WRITE, error);
}
