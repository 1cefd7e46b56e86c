#include "undo/journal/recording.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "store/audit.h"
#include "undo/journal/blob.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define COPY_PREFIX ".safesh-copy-"

/* How often a path that keeps changing is looked at again. */
enum { MAX_TRIES = 100 };
/* The marks of a path: the request was let through to write to it, its contents are the request's own,
 * someone else has changed it since its seal. */
enum { MARK_WRITTEN = 1, MARK_REWRITTEN = 2, MARK_RESUMED = 4, MARK_BITS = 3 };

static void release_tables(void *object)
{
    struct recorder *recorder = object;
    table_release(&recorder->paths);
    table_release(&recorder->busy);
    table_release(&recorder->separated);
    table_release(&recorder->saver.inodes);
    table_release(&recorder->saver.bases);
    hardlinks_release(&recorder->hardlinks);
    seals_release(&recorder->seals);
    fd_close(&recorder->relocation.fd);
    fd_close(&recorder->saver.archive.fd);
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
    **recorder =
        (struct recorder){arena, own, id, .saver = {.space = {.journal = own, .id = id}, .archive.fd = -1}};
    relocation_start(*recorder);
    (*recorder)->rebuildable = rebuildable_of(own);
    (*recorder)->refs = (struct ref_watch){.arena = arena, .view = own->view};
    arena_defer(arena, release_tables, *recorder);
    arena_defer(arena, rebuildable_release, &(*recorder)->rebuildable);
    arena_defer(arena, sync_release, &(*recorder)->saver.unsynced);
    return true;
}

void recorder_allow_loss(struct recorder *recorder)
{
    recorder->saver.space.may_lose = true;
}

static bool begin(struct recorder *recorder, struct error *error)
{
    struct saver *saver = &recorder->saver;
    recorder->rebuildable.start_ns = clock_epoch_ns();
    if (!saver->entry.log &&
        !running_begin(recorder->arena, recorder->journal, recorder->id, &saver->entry, error))
        return false;
    struct stat status;
    if (fstat(saver->entry.folder, &status) != 0)
        return fail_errno(error, "cannot look at %s", saver->entry.path);
    saver->device = status.st_dev;
    saver->keeps_order = sync_keeps_order(saver->entry.folder);
    const char *git = recorder->journal->view->git_common_dir;
    const char *objects = git ? path_join(recorder->arena, git, "objects") : NULL;
    recorder->objects = objects && access(objects, F_OK) == 0 ? objects : NULL;
    return peers_join(recorder->arena, recorder->journal, &recorder->peers, error);
}

bool recording_start(struct recorder *recorder, struct error *error)
{
    while (!recorder->peers.counters)
        if (!begin(recorder, error) && !saver_made_room(&recorder->saver))
            return false;
    if (peers_changed(&recorder->peers)) {
        recorder->stale_to = recorder->saver.entry.log->end;
        hardlinks_release(&recorder->hardlinks);
    }
    return true;
}

static bool is_recorded(const struct recorder *recorder, struct key key)
{
    return table_get(&recorder->paths, key) >> MARK_BITS > recorder->stale_to;
}

static bool is_ours(const struct recorder *recorder, struct key key)
{
    return is_recorded(recorder, key) && peers_holds(&recorder->peers, key);
}

bool recording_has_written(const struct recorder *recorder, const char *path)
{
    return table_get(&recorder->paths, key_of_string(path)) & MARK_WRITTEN;
}

static bool is_object(const struct recorder *recorder, const char *path)
{
    return recorder->objects && path_within(path, recorder->objects);
}

/* Undo never removes one: a later commit may depend on it without having touched it. */
static bool is_new_object(const struct recorder *recorder, const char *path, const struct state *state)
{
    return !state->mode && is_object(recorder, path);
}

static void mark_folders_busy(struct recorder *recorder, const char *path)
{
    ARENA_SCOPED(arena);
    char *folder = arena_string(&arena, path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        const struct key key = key_of_string(folder);
        if (table_get(&recorder->busy, key))
            return;
        table_put(&recorder->busy, key, true);
    }
}

/* A folder is walked some time after its rename. This request has touched nothing in it since, except through
 * another name of a file. What the walk lists and then misses has been taken meanwhile. */
static bool changed_since_rename(const struct recorder *recorder, const char *path, const struct state *state)
{
    if (!recorder->expanding)
        return false;
    if (!state->mode)
        return path_within(path, recorder->expanding->from);
    return clock_ns_of(state->ctime) >= recorder->expanding->file_ns &&
           !table_get(&recorder->saver.inodes, key_of_inode(state));
}

static unsigned flags_for(struct recorder *recorder, const char *path, const struct state *state,
                          enum touch touch, uint64_t known)
{
    const enum authorship authorship = known & MARK_REWRITTEN ? AUTHOR_REWRITTEN
                                       : known                ? AUTHOR_POSSIBLE
                                                              : AUTHOR_UNKNOWN;
    unsigned flags = touch == TOUCH_REWRITE ? FLAG_REWRITTEN : 0;
    if (known & MARK_RESUMED)
        flags |= FLAG_RESUMED;
    if (changed_since_rename(recorder, path, state))
        flags |= FLAG_LATE;
    if (touch == TOUCH_METADATA || touch == TOUCH_MODE)
        flags |= FLAG_METADATA;
    /* What is made there is judged at the end. */
    if (state->mode && rebuildable_test(&recorder->rebuildable, path, state, authorship))
        flags |= FLAG_DISPOSABLE | (S_ISREG(state->mode) ? FLAG_EXPIRES : 0);
    return flags;
}

static bool write_version(struct recorder *recorder, const char *path, const char *place,
                          const struct state *state, enum touch touch, struct error *error)
{
    const struct key key = key_of_string(path);
    struct saver *saver = &recorder->saver;
    const uint64_t known = table_get(&recorder->paths, key);
    struct record version = {RECORD_BEFORE,
                             recorder->expanding ? recorder->expanding->time_ns : 0,
                             flags_for(recorder, path, state, touch, known),
                             KEEPING_NONE,
                             .state = *state,
                             .path = path};
    if (!version.time_ns && !S_ISREG(state->mode))
        version.time_ns = clock_epoch_ns();
    saver->watchful |= state_is_linkable(state) && state->links > 1;
    if (S_ISREG(state->mode) ? !saver_keep(saver, &version, place, touch, !known, error)
                             : !is_new_object(recorder, path, state) && !saver_append(saver, &version, error))
        return false;
    recorder->took_live = version.keeping == KEEPING_LIVE;
    const bool is_own = touch_overwrites(touch) && (version.flags & (FLAG_REWRITTEN | FLAG_EXPIRES));
    table_put(&recorder->paths, key,
              saver->entry.log->end << MARK_BITS | (known & MARK_WRITTEN) | (is_own ? MARK_REWRITTEN : 0));
    mark_folders_busy(recorder, path);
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
    return nofollow_state_of(&arena, parent, &state, error) &&
           (!S_ISDIR(state.mode) || write_version(recorder, parent, parent, &state, TOUCH_NAME, error));
}

/* What someone else wrote since the seal needs a version of its own. */
static bool open_path(struct recorder *recorder, const char *path, struct error *error)
{
    bool is_as_sealed;
    if (!seals_touch(recorder, path, &is_as_sealed, error))
        return false;
    if (!is_as_sealed)
        table_put(&recorder->paths, key_of_string(path), MARK_RESUMED);
    return true;
}

/* A path also looks absent if the workspace has been renamed in this very moment. */
static bool is_trusted(const struct recorder *recorder, const struct state *state, enum touch touch,
                       struct error *error)
{
    if (state->mode || touch == TOUCH_MAKE || !relocation_is_due(recorder))
        return true;
    errno = EAGAIN;
    return fail(error, "a change was refused, since the workspace was moved or deleted meanwhile");
}

bool recording_add(struct recorder *recorder, const char *path, const char *place, struct state state,
                   enum touch touch, struct error *error)
{
    const struct key key = key_of_string(path);
    if (!is_trusted(recorder, &state, touch, error) || !open_path(recorder, path, error))
        return false;
    if (is_ours(recorder, key))
        return saver_guard(&recorder->saver, place, &state, touch, error);
    ARENA_SCOPED(arena);
    NOFOLLOW_SCOPED(nofollow);
    for (int tries = 1; !write_version(recorder, path, place, &state, touch, error); tries++) {
        if (errno != ESTALE || tries == MAX_TRIES ||
            !nofollow_state(&nofollow, &arena, place, &state, error) ||
            !is_trusted(recorder, &state, touch, error))
            return false;
        nofollow_release(&nofollow);
    }
    peers_claim(&recorder->peers, key);
    return true;
}

static bool fail_shared(const char *path, const char *why, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *shown = quote_visible(&arena, path);
    errno = EBUSY;
    return fail(error, "%s was not changed, since it is hard-linked to a file outside the workspace: %s",
                shown, why);
}

static bool is_open_for_writing(const char *path)
{
    FD_SCOPED fd = nofollow_open(path, O_RDONLY | O_NONBLOCK);
    return fd >= 0 && blob_has_writers(fd);
}

/* Another request may have got there first, and be writing to its copy by now. */
static bool separate_alone(const struct peers *peers, const struct strings *names, const struct state *state,
                           const char *temporary)
{
    struct stat now;
    if (!peers_lock_copying(peers))
        return false;
    const bool is_done = lstat(names->items[0], &now) == 0 && now.st_ino != state->inode;
    const bool separated = is_done || hardlinks_separate(names, state, temporary);
    peers_unlock_copying(peers);
    return separated;
}

/* A command that lists a folder may come upon another request's copy. What it wrote there would end up in the
 * file, unrecorded, so it waits until the name is gone. */
static bool await_copying(struct recorder *recorder, const char *path, struct error *error)
{
    if (!starts_with(path_name(path), COPY_PREFIX))
        return true;
    if (!peers_lock_copying(&recorder->peers))
        return fail_errno(error, "cannot lock the journal");
    peers_unlock_copying(&recorder->peers);
    return true;
}

/* Gives the workspace's names a file of their own. The temporary name is recorded, in case of a kill. */
static bool separate(struct recorder *recorder, const struct strings *names, const struct state *state,
                     struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = names->items[0], *temporary = arena_printf(&arena, COPY_PREFIX "%s", recorder->id);
    if (is_open_for_writing(path)) /* That writer would be left with the file outside. */
        return fail_shared(path, "stop the process that has it open for writing, and try again", error);
    if (!saver_guard(&recorder->saver, path, state, TOUCH_WRITE, error))
        return false;
    VEC_EACH (name, names) {
        const char *beside = path_join(&arena, path_parent(&arena, *name), temporary);
        if (!recording_add(recorder, beside, beside, (struct state){0}, TOUCH_MAKE, error) ||
            !record_parent(recorder, beside, error))
            return false;
    }
    table_put(&recorder->separated, key_of_inode(state), true);
    if (!separate_alone(&recorder->peers, names, state, temporary))
        return fail_errno(error,
                          "%s is hard-linked to a file outside the workspace, and cannot get its own copy",
                          quote_visible(&arena, path));
    for (size_t i = 0; names->count > 1 && i < names->count; i++)
        hardlinks_note(&recorder->hardlinks, names->items[i]);
    return true;
}

/* A grant of one file is meant to be written through. */
static bool may_stay_shared(const struct recorder *recorder, const char *path, const struct state *state)
{
    return !S_ISREG(state->mode) || equals(path, journal_root_of(recorder->journal, path));
}

/* Before a change in place of a file with several names. */
static bool record_names(struct recorder *recorder, const char *path, enum touch touch, bool by_fd,
                         struct error *error)
{
    ARENA_SCOPED(arena);
    struct strings names;
    struct state state;
    /* The guard first, since one of the names may be the journal's. */
    if (!renames_expand(recorder, NULL, error) || !nofollow_state_of(&arena, path, &state, error) ||
        !saver_guard(&recorder->saver, path, &state, touch, error) ||
        !nofollow_state_of(&arena, path, &state, error))
        return false;
    /* A submodule's objects too may be shared with a local clone, and be freshened. */
    if (journal_is_in_git(recorder->journal, path) && touch == TOUCH_METADATA)
        return recording_add(recorder, path, path, state, touch, error);
    if (!hardlinks_find(&recorder->hardlinks, recorder->journal, path, &state, &arena, &names, error))
        return false;
    /* An fd that was opened for writing before the link was made reaches the file anyway. */
    if (names.count < state.links && !may_stay_shared(recorder, path, &state) &&
        !(by_fd && is_open_for_writing(path))) {
        if (!separate(recorder, &names, &state, error))
            return false;
        if (by_fd)
            return fail_shared(path, "it has its own copy now, so try again", error);
    }
    VEC_EACH (name, &names)
        if (!nofollow_state_of(&arena, *name, &state, error) ||
            !recording_add(recorder, *name, *name, state, touch, error))
            return false;
    return true;
}

static bool record_path(struct recorder *recorder, const char *path, enum touch touch, bool by_fd,
                        struct error *error)
{
    const bool renames = !touch_is_in_place(touch);
    /* Getting ready can take long enough for a free name to be taken. */
    const bool is_free = touch == TOUCH_MAKE && recorder->peers.counters;
    if (!recording_start(recorder, error) || !await_copying(recorder, path, error) ||
        !renames_guard(recorder, path, touch, error) || !open_path(recorder, path, error))
        return false;
    ref_watch_touch(&recorder->refs, path, touch == TOUCH_ALIAS);
    if (!recorder->saver.watchful && is_ours(recorder, key_of_string(path)))
        return !renames || record_parent(recorder, path, error);
    ARENA_SCOPED(arena);
    struct state state = {0};
    if (!is_free && !nofollow_state_of(&arena, path, &state, error))
        return false;
    /* A command's path was resolved, so the call has O_NOFOLLOW, or another request has just made the
     * symlink. */
    if (recorder->thread && S_ISLNK(state.mode) && (touch_overwrites(touch) || touch == TOUCH_APPEND)) {
        errno = ELOOP;
        return false;
    }
    if (by_fd && !state.mode) {
        errno = EAGAIN;
        return fail(error, "a change was refused, since its file was moved meanwhile");
    }
    /* git freshens the time of each object that it would write again. That only delays its pruning, also in a
     * clone that shares it. */
    if (touch == TOUCH_METADATA && recorder->thread && is_object(recorder, path))
        return saver_guard(&recorder->saver, path, &state, touch, error);
    if (!renames && state_is_linkable(&state) && state.links > 1)
        return record_names(recorder, path, touch, by_fd, error);
    return recording_add(recorder, path, path, state, touch, error) &&
           ((state.mode && !renames) || record_parent(recorder, path, error));
}

const char *recording_name(const struct recorder *recorder, const char *path)
{
    return path_from(path, recorder->journal->view->workspace);
}

bool recording_lock(struct recorder *recorder, pid_t thread, const char *path, struct error *error)
{
    return recording_start(recorder, error) &&
           (peers_lock(&recorder->peers, thread, recording_name(recorder, path)) ||
            fail_errno(error, "a change was refused, since another request's rename does not end"));
}

void recorder_set_thread(struct recorder *recorder, pid_t thread)
{
    recorder->thread = thread;
    recorder->relocation.was_checked = false;
}

static bool record(struct recorder *recorder, const char *path, enum touch touch, bool by_fd,
                   struct error *error)
{
    const bool changes_file = touch_is_in_place(touch) || touch == TOUCH_NAME;
    if ((changes_file && !recording_lock(recorder, recorder->thread, path, error)) ||
        !record_path(recorder, path, touch, by_fd, error) || !saver_sync(&recorder->saver, touch, error))
        return false;
    if (touch_overwrites(touch)) {
        const struct key key = key_of_string(path);
        table_put(&recorder->paths, key, table_get(&recorder->paths, key) | MARK_WRITTEN);
    }
    return true;
}

/* On a disk too full for even a record, deleting what can be made again is the way out. */
static bool frees_space(struct recorder *recorder, const char *path, enum touch touch)
{
    const int cause = errno;
    ARENA_SCOPED(arena);
    struct state state;
    const bool frees = touch == TOUCH_NAME && disk_is_full() && state_read(&arena, AT_FDCWD, path, &state) &&
                       state.mode &&
                       (recorder->saver.space.may_lose ||
                        rebuildable_test(&recorder->rebuildable, path, &state, AUTHOR_UNKNOWN));
    errno = cause;
    return frees;
}

bool recorder_touch(struct recorder *recorder, const char *path, enum touch touch, struct error *error)
{
    return !journal_root_of(recorder->journal, path) || record(recorder, path, touch, false, error) ||
           frees_space(recorder, path, touch);
}

bool recorder_touch_by_fd(struct recorder *recorder, const char *path, enum touch touch, struct error *error)
{
    return !journal_root_of(recorder->journal, path) || record(recorder, path, touch, true, error);
}

/* For a call through an fd whose own name is gone. The file may have others, which the call would change. If
 * it is open for writing, they were recorded when it was opened. */
static bool record_other_names(struct recorder *recorder, const char *link, const char *old_path,
                               enum touch touch, struct error *error)
{
    struct stat status;
    const char *root = journal_root_of(recorder->journal, old_path);
    if (!root || !touch_is_in_place(touch) || stat(link, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_nlink == 0)
        return true;
    FD_SCOPED fd = open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0 && blob_has_writers(fd))
        return true;
    ARENA_SCOPED(arena);
    const struct state state = state_of(&status);
    const char *name;
    return hardlinks_search(&arena, root, &state, &name, error) &&
           (name ? recorder_touch_by_fd(recorder, name, touch, error)
                 : fail_shared(old_path, "its name in the workspace is gone", error));
}

bool recorder_touch_open(struct recorder *recorder, const char *link, const char *seen, enum touch touch,
                         struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = recorder_host_path(&arena, recorder, seen);
    if (!ends_with(path, " (deleted)"))
        return path[0] != '/' || recorder_touch_by_fd(recorder, path, touch, error);
    struct stat opened, named;
    if (stat(link, &opened) != 0) /* With no such descriptor, the call fails by itself. */
        return errno == ENOENT || fail_errno(error, "cannot tell which file %s is", link);
    if (lstat(path, &named) == 0 && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino)
        return recorder_touch_by_fd(recorder, path, touch, error);
    const struct state state = state_of(&opened);
    path = arena_copy(&arena, path, strlen(path) - strlen(" (deleted)"));
    if (table_get(&recorder->separated, key_of_inode(&state)))
        return fail_shared(path, "it has its own copy now, so try again", error);
    return saver_guard(&recorder->saver, NULL, &state, touch, error) &&
           record_other_names(recorder, link, path, touch, error);
}

static bool append(struct recorder *recorder, const struct record *record, struct error *error)
{
    return recording_start(recorder, error) && saver_append(&recorder->saver, record, error);
}

bool recorder_note(struct recorder *recorder, const struct note *note, struct error *error)
{
    return append(recorder,
                  &(struct record){RECORD_NOTE, note->time_ns ? note->time_ns : clock_epoch_ns(),
                                   .sample = note->kind, .state = note->state, .path = note->path,
                                   .text = note->text},
                  error);
}

/* What an undo brings back is not its own work. */
bool recorder_note_undo(struct recorder *recorder, struct error *error)
{
    const bool noted = append(recorder, &(struct record){.kind = RECORD_UNDO}, error);
    recorder->rebuildable.start_ns = 0;
    return noted;
}

bool recorder_note_undone(struct recorder *recorder, const char *id, struct error *error)
{
    return append(recorder, &(struct record){.kind = RECORD_UNDONE, .text = id}, error);
}

bool recorder_suspend(struct recorder *recorder, struct error *error)
{
    struct saver *saver = &recorder->saver;
    return !saver->entry.log ||
           (append(recorder,
                   &(struct record){RECORD_SUSPENDED, clock_epoch_ns(), .sample = recorder->peers.tag},
                   error) &&
            saver_sync(saver, TOUCH_WRITE, error) && running_suspend(&saver->entry, error));
}

bool recorder_resume(struct arena *arena, const struct journal *journal, const char *id,
                     struct recorder **recorder, struct error *error)
{
    if (!recorder_open(arena, journal, id, recorder, error))
        return false;
    struct recorder *resumed = *recorder;
    return running_resume(arena, resumed->journal, resumed->id, &resumed->saver.entry, &resumed->peers,
                          error);
}

/* All or none: with no NOTE_HEAD, which comes last, a repository is undone by its files. */
static void note_refs(struct recorder *recorder)
{
    const struct notes notes = ref_watch_finish(&recorder->refs, &recorder->saver);
    struct error ignored;
    VEC_EACH (note, &notes)
        if (!recorder_note(recorder, note, &ignored))
            return;
}

bool recorder_finish(struct recorder *recorder, struct entry_summary *summary, struct error *error)
{
    struct saver *saver = &recorder->saver;
    *summary = (struct entry_summary){.id = recorder->id};
    if (!saver->entry.log)
        return true;
    relocation_follow(recorder);
    note_refs(recorder);
    seals_finish(recorder);
    release_tables(recorder);
    saver->entry.peers = recorder->peers.counters ? &recorder->peers : NULL;
    saver->entry.rebuildable = &recorder->rebuildable;
    saver->entry.unsynced = &saver->unsynced;
    bool finished;
    do
        finished = finish_entry(recorder->arena, &saver->entry, false, summary, error);
    while (!finished && saver_made_room(saver));
    /* If it failed, the next to look at the entry tries again. */
    fd_close(&saver->entry.log->fd);
    if (recorder->peers.counters)
        peers_leave(&recorder->peers);
    rebuildable_save(&recorder->rebuildable);
    if (finished)
        space_settle(&saver->space, summary);
    summary->met_full_journal = saver->space.met_limit;
    return finished;
}
