#include "undo/journal/recorder.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "git/disposable.h"
#include "store/audit.h"
#include "undo/journal/finish.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/peers.h"
#include "undo/journal/saver.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

/* How much of a renamed folder is copied, and how often a path that keeps changing is looked at again. */
enum { MOVE_FILES = 2000, MOVE_BYTES = 64 << 20, MAX_TRIES = 100 };

struct recorder {
    struct arena *arena;
    const struct journal *journal;
    const char *id;
    struct saver saver;
    struct peers peers;
    struct table paths; /* How long the log was after each path's last version. */
    uint64_t stale_to;  /* Its length when another request last started or ended. */
    struct disposable disposable;
    const char *objects;                   /* git's, if it has any yet. */
    const char *carried_from, *carried_to; /* The last folder that moved with live files in it. */
};

static void release_tables(void *object)
{
    struct recorder *recorder = object;
    table_release(&recorder->paths);
    disposable_release(&recorder->disposable);
    table_release(&recorder->saver.inodes);
}

bool recorder_open(struct arena *arena, const struct journal *journal, const char *id,
                   struct recorder **recorder, struct error *error)
{
    if (!audit_is_id(id))
        return fail(error, "%s is not the id of a request", id);
    struct journal *own = ARENA_NEW(arena, struct journal);
    *own = *journal;
    id = arena_string(arena, id);
    *recorder = ARENA_NEW(arena, struct recorder);
    **recorder = (struct recorder){arena, own, id, .saver.space = {.journal = own, .id = id},
                                   .disposable = {.config = own->config, .view = own->view}};
    arena_defer(arena, release_tables, *recorder);
    return true;
}

static bool begin(struct recorder *recorder, struct error *error)
{
    struct saver *saver = &recorder->saver;
    if (!saver->entry.log &&
        !running_begin(recorder->arena, recorder->journal, recorder->id, &saver->entry, error))
        return false;
    struct stat status;
    if (fstat(saver->entry.folder, &status) != 0)
        return fail_errno(error, "cannot look at %s", saver->entry.path);
    saver->device = status.st_dev;
    const char *git = recorder->journal->view->git_common_dir;
    const char *objects = git ? path_join(recorder->arena, git, "objects") : NULL;
    recorder->objects = objects && access(objects, F_OK) == 0 ? objects : NULL;
    return peers_join(recorder->arena, recorder->journal, &recorder->peers, error);
}

static bool get_ready(struct recorder *recorder, struct error *error)
{
    while (!recorder->peers.counters)
        if (!begin(recorder, error) && !saver_made_room(&recorder->saver))
            return false;
    if (peers_changed(&recorder->peers))
        recorder->stale_to = recorder->saver.entry.log->end;
    return true;
}

static bool is_recorded(const struct recorder *recorder, struct key key)
{
    return table_get(&recorder->paths, key) > recorder->stale_to;
}

/* The caller vouches that no symlink leads to `path`, so one system call mostly does. */
static bool read_state(struct arena *arena, const char *path, struct state *state, struct error *error)
{
    NOFOLLOW_SCOPED(nofollow);
    return state_read(arena, AT_FDCWD, path, state) || nofollow_state(&nofollow, arena, path, state, error);
}

/* Undo never removes one: a later commit may depend on it without having touched it. */
static bool is_new_object(const struct recorder *recorder, const char *path, const struct state *state)
{
    return !state->mode && recorder->objects && path_within(path, recorder->objects);
}

static bool write_version(struct recorder *recorder, const char *path, const struct state *state,
                          enum touch touch, struct error *error)
{
    const struct key key = key_of_string(path);
    struct saver *saver = &recorder->saver;
    struct record version = {RECORD_BEFORE, clock_epoch_ns(), .keeping = KEEPING_NONE, .state = *state,
                             .path = path};
    if (disposable_test(&recorder->disposable, path, state->mode, state->ctime))
        version.flags |= FLAG_DISPOSABLE;
    if (touch == TOUCH_METADATA)
        version.flags |= FLAG_METADATA;
    if (S_ISREG(state->mode)) {
        if (!saver_keep(saver, &version, touch, !table_get(&recorder->paths, key), error))
            return false;
    } else if (!is_new_object(recorder, path, state) && !saver_keep_node(saver, &version, touch, error)) {
        return false;
    }
    table_put(&recorder->paths, key, saver->entry.log->end);
    return true;
}

/* For its mtime. That is no claim on the folder, since requests work side by side in one. */
static bool record_parent(struct recorder *recorder, const char *path, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *parent = path_parent(&arena, path);
    if (is_recorded(recorder, key_of_string(parent)) || !journal_root_of(recorder->journal, parent))
        return true;
    struct state state;
    return read_state(&arena, parent, &state, error) &&
           (!S_ISDIR(state.mode) || write_version(recorder, parent, &state, TOUCH_NAME, error));
}

static bool is_ours(const struct recorder *recorder, struct key key)
{
    return is_recorded(recorder, key) && peers_holds(&recorder->peers, key);
}

/* `state` is what was just seen at `path`. */
static bool record_seen(struct recorder *recorder, const char *path, struct state state, enum touch touch,
                        struct error *error)
{
    const struct key key = key_of_string(path);
    if (is_ours(recorder, key))
        return saver_guard(&recorder->saver, path, &state, touch, error);
    ARENA_SCOPED(arena);
    NOFOLLOW_SCOPED(nofollow);
    for (int tries = 1; !write_version(recorder, path, &state, touch, error); tries++) {
        if (errno != ESTALE || tries == MAX_TRIES || !nofollow_state(&nofollow, &arena, path, &state, error))
            return false;
        nofollow_release(&nofollow);
    }
    peers_claim(&recorder->peers, key);
    return true;
}

/* The rename may be under way, so that the call meets a live file which is not yet, or no longer, at `path`.
 * Looking at the old place first cannot miss it. */
static bool guard_carried(struct recorder *recorder, const char *path, enum touch touch, struct error *error)
{
    if (!recorder->carried_from)
        return true;
    const char *places[] = {recorder->carried_from, recorder->carried_to};
    const char *rest = path_below(path, places[path_within(path, places[0]) ? 0 : 1]);
    ARENA_SCOPED(arena);
    for (size_t i = 0; rest && i < COUNT_OF(places); i++) {
        NOFOLLOW_SCOPED(nofollow);
        const char *twin = path_join(&arena, places[i], rest);
        struct state state;
        if (!nofollow_state(&nofollow, &arena, twin, &state, error) ||
            !saver_guard(&recorder->saver, twin, &state, touch, error))
            return false;
    }
    return true;
}

static bool record(struct recorder *recorder, const char *path, enum touch touch, struct error *error)
{
    const bool renames = touch == TOUCH_NAME || touch == TOUCH_MAKE || touch == TOUCH_ALIAS;
    /* Getting ready can take long enough for a free name to be taken. */
    const bool is_free = touch == TOUCH_MAKE && recorder->peers.counters;
    if (!get_ready(recorder, error) || !guard_carried(recorder, path, touch, error))
        return false;
    if (!recorder->saver.watchful && is_ours(recorder, key_of_string(path)))
        return !renames || record_parent(recorder, path, error);
    ARENA_SCOPED(arena);
    struct state state = {0};
    return (is_free || read_state(&arena, path, &state, error)) &&
           record_seen(recorder, path, state, touch, error) &&
           ((state.mode && !renames) || record_parent(recorder, path, error));
}

/* On a disk too full for even a record, deleting what can be made again is the way out. */
static bool frees_space(struct recorder *recorder, const char *path, enum touch touch)
{
    const int cause = errno;
    struct stat status;
    const bool frees = touch == TOUCH_NAME && disk_is_full() && lstat(path, &status) == 0 &&
                       disposable_test(&recorder->disposable, path, status.st_mode, status.st_ctim);
    errno = cause;
    return frees;
}

bool recorder_touch(struct recorder *recorder, const char *path, enum touch touch, struct error *error)
{
    return !journal_root_of(recorder->journal, path) || record(recorder, path, touch, error) ||
           frees_space(recorder, path, touch);
}

struct move {
    struct recorder *recorder;
    const char *from, *to;
    struct nofollow arrival;
    uint64_t files, bytes; /* Seen so far. */
    bool carried;
};

static enum touch touch_for(struct move *move, const char *path, const struct state *state)
{
    struct recorder *recorder = move->recorder;
    if (!S_ISREG(state->mode) || !journal_root_of(recorder->journal, move->to))
        return TOUCH_ALIAS;
    const bool fits = move->files < MOVE_FILES && move->bytes + state->size <= MOVE_BYTES;
    if (!fits || disposable_test(&recorder->disposable, path, state->mode, state->ctime)) {
        move->carried = true;
        return TOUCH_CARRY;
    }
    move->files++;
    move->bytes += state->size;
    return TOUCH_ALIAS;
}

static bool move_one(void *context, const char *path, const struct state *state, struct error *error)
{
    struct move *move = context;
    struct recorder *recorder = move->recorder;
    if (journal_root_of(recorder->journal, path) &&
        !record_seen(recorder, path, *state, touch_for(move, path, state), error))
        return false;
    ARENA_SCOPED(arena);
    const char *target = path_join(&arena, move->to, path_below(path, move->from));
    struct state there;
    /* Something is there only in an exchange, whose other half records it, or if the rename will fail. */
    return !journal_root_of(recorder->journal, target) ||
           (nofollow_state(&move->arrival, &arena, target, &there, error) &&
            (there.mode || record_seen(recorder, target, there, TOUCH_NAME, error)));
}

static bool move_contents(struct recorder *recorder, const char *from, const char *to, struct error *error)
{
    struct move move = {recorder, from, .to = to};
    const bool recorded = nofollow_walk(from, true, move_one, &move, error);
    nofollow_release(&move.arrival);
    if (move.carried) {
        recorder->carried_from = arena_string(recorder->arena, from);
        recorder->carried_to = arena_string(recorder->arena, to);
    }
    return recorded;
}

bool recorder_move(struct recorder *recorder, const char *from, const char *to, bool exchange,
                   struct error *error)
{
    if (!journal_root_of(recorder->journal, from) && !journal_root_of(recorder->journal, to))
        return true;
    return get_ready(recorder, error) && recorder_touch(recorder, from, TOUCH_ALIAS, error) &&
           recorder_touch(recorder, to, exchange ? TOUCH_ALIAS : TOUCH_NAME, error) &&
           move_contents(recorder, from, to, error) &&
           (!exchange || move_contents(recorder, to, from, error));
}

bool recorder_touch_open(struct recorder *recorder, const char *link, enum touch touch, struct error *error)
{
    char path[PATH_MAX + 1];
    const ssize_t length = readlink(link, path, PATH_MAX);
    if (length < 0) /* With no such descriptor, the call fails by itself. */
        return errno == ENOENT || fail_errno(error, "cannot tell which file %s is", link);
    path[length] = '\0';
    if (!ends_with(path, " (deleted)"))
        return path[0] != '/' || recorder_touch(recorder, path, touch, error);
    struct stat opened, named;
    if (stat(link, &opened) != 0)
        return errno == ENOENT || fail_errno(error, "cannot tell which file %s is", link);
    if (lstat(path, &named) == 0 && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino)
        return recorder_touch(recorder, path, touch, error);
    const struct state state = state_of(&opened);
    return saver_guard(&recorder->saver, NULL, &state, touch, error);
}

bool recorder_note_undo(struct recorder *recorder, struct error *error)
{
    return get_ready(recorder, error) &&
           saver_append(&recorder->saver, &(struct record){.kind = RECORD_UNDO}, error);
}

bool recorder_note_undone(struct recorder *recorder, const char *id, struct error *error)
{
    return get_ready(recorder, error) &&
           saver_append(&recorder->saver, &(struct record){.kind = RECORD_UNDONE, .text = id}, error);
}

bool recorder_finish(struct recorder *recorder, struct entry_summary *summary, struct error *error)
{
    struct saver *saver = &recorder->saver;
    *summary = (struct entry_summary){.id = recorder->id};
    if (!saver->entry.log)
        return true;
    release_tables(recorder);
    saver->entry.peers = recorder->peers.counters ? &recorder->peers : NULL;
    bool finished;
    do
        finished = finish_entry(recorder->arena, &saver->entry, false, summary, error);
    while (!finished && saver_made_room(saver));
    /* If it failed, the next to look at the entry tries again. */
    fd_close(&saver->entry.log->fd);
    if (recorder->peers.counters)
        peers_leave(&recorder->peers);
    if (finished)
        space_settle(&saver->space, summary);
    return finished;
}
