#include "git/provenance.h"

#include "base/file.h"
#include "base/path.h"
#include "data/git.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPOSITORIES "git-repositories-made.1"
#define SETTINGS "git-settings-added.1"
#define SNAPSHOT "git-settings-unwatched.1"
#define REMOTE_WORK "git-pushed.1"

enum { MAX_FILE_BYTES = 64 << 20 };

static const char *line_of(struct arena *arena, const char *key)
{
    return arena_printf(arena, "%016" PRIx64 "\n", stable_hash(key));
}

/* One short write with O_APPEND, so it needs no lock. */
static bool append(struct arena *arena, const struct view *view, const char *file, const char *lines)
{
    FD_SCOPED fd = open(path_join(arena, view->state, file), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    return fd >= 0 && fd_write_all(fd, lines, strlen(lines));
}

static bool note(struct arena *arena, const struct view *view, const char *file, const char *key)
{
    return append(arena, view, file, line_of(arena, key));
}

static bool lists(struct arena *arena, const struct view *view, const char *file, const char *key,
                  bool if_unreadable)
{
    struct text lines = {.arena = arena};
    struct error ignored;
    if (!file_read(path_join(arena, view->state, file), MAX_FILE_BYTES, &lines, &ignored))
        return errno != ENOENT && if_unreadable;
    return strstr(text_string(&lines), line_of(arena, key)) != NULL;
}

/* The birth time tells an inode from a later one with the same number. NULL if the folder is missing. */
static const char *repository_key(struct arena *arena, const char *git_dir)
{
    struct statx status;
    if (statx(AT_FDCWD, git_dir, 0, STATX_INO | STATX_BTIME, &status) != 0)
        return NULL;
    if (!(status.stx_mask & STATX_BTIME))
        return arena_printf(arena, "%llu %s", status.stx_ino, git_dir);
    return arena_printf(arena, "%llu %lld.%u", status.stx_ino, status.stx_btime.tv_sec,
                        status.stx_btime.tv_nsec);
}

bool provenance_note_repository(const struct view *view, const char *git_dir)
{
    ARENA_SCOPED(arena);
    const char *key = repository_key(&arena, git_dir);
    return key && note(&arena, view, REPOSITORIES, key);
}

/* The user's git works in the workspace's own repository, whoever made it. */
bool provenance_made_repository(const struct view *view, const char *git_dir)
{
    if (view_region(view, git_dir)->place == PLACE_GIT)
        return false;
    ARENA_SCOPED(arena);
    const char *key = repository_key(&arena, git_common_dir(&arena, git_dir));
    return key && lists(&arena, view, REPOSITORIES, key, false);
}

bool provenance_is_users_repository(const struct view *view, const char *git_dir)
{
    ARENA_SCOPED(arena);
    return view_region(view, git_dir)->place == PLACE_GIT ||
           (!provenance_made_repository(view, git_dir) &&
            access(path_join(&arena, view->state, SNAPSHOT), F_OK) != 0);
}

static bool holds_only_inert_settings(struct arena *arena, const char *file)
{
    struct git_variables settings = {0};
    if (!git_config_file_read(arena, file, &settings))
        return false;
    VEC_EACH (setting, &settings)
        if (!git_setting_is_inert(setting))
            return false;
    return true;
}

bool provenance_trusts_settings(const struct view *view, const char *git_dir)
{
    ARENA_SCOPED(arena);
    const char *common = git_common_dir(&arena, git_dir);
    const enum place place = view_region(view, git_dir)->place;
    if (place == PLACE_GIT)
        return true;
    if ((place != PLACE_WORKSPACE && place != PLACE_WRITE_GRANT) || view_region(view, common)->place != place)
        return false;
    return provenance_is_users_repository(view, git_dir) ||
           (holds_only_inert_settings(&arena, path_join(&arena, common, "config")) &&
            holds_only_inert_settings(&arena, path_join(&arena, git_dir, "config.worktree")));
}

static const char *own_settings_file(struct arena *arena, const struct view *view)
{
    return view->git_common_dir ? path_join(arena, view->git_common_dir, "config")
                                : path_join(arena, view->workspace, ".git/config");
}

/* A remote's name is left out, so that renaming it does not change whose it is. So is the file, if it is that
 * of the workspace's own repository. */
static const char *setting_key(struct arena *arena, const struct view *view,
                               const struct git_variable *setting)
{
    const char *name = starts_with(setting->name, "remote.") ? strrchr(setting->name, '.') : setting->name;
    return equals(setting->file, own_settings_file(arena, view))
               ? arena_printf(arena, "%s\n%s", name, setting->value)
               : arena_printf(arena, "%s\n%s\n%s", setting->file, name, setting->value);
}

bool provenance_note_setting(const struct view *view, const struct git_variable *setting)
{
    ARENA_SCOPED(arena);
    return !git_setting_among(setting->name, setting->value, DATA_PLACES) ||
           note(&arena, view, SETTINGS, setting_key(&arena, view, setting));
}

bool provenance_added_setting(const struct view *view, const struct git_variable *setting)
{
    ARENA_SCOPED(arena);
    return lists(&arena, view, SETTINGS, setting_key(&arena, view, setting), true);
}

/* Adds a line for each of the workspace's settings on remotes that `known` lacks. */
static bool list_settings(const struct view *view, const char *known, struct text *lines)
{
    struct git_variables settings = {0};
    if (!git_config_file_read(lines->arena, own_settings_file(lines->arena, view), &settings))
        return false;
    VEC_EACH (setting, &settings) {
        const char *line = line_of(lines->arena, setting_key(lines->arena, view, setting));
        if (git_setting_among(setting->name, NULL, PROVENANCE_SETTINGS) && !strstr(known, line))
            text_add(lines, line);
    }
    return true;
}

/* The snapshot is empty between commands. Overlapping ones share the first one's, under a shared flock. */
bool provenance_begin_unwatched(const struct view *view, bool changes_settings, int *snapshot)
{
    ARENA_SCOPED(arena);
    *snapshot = open(path_join(&arena, view->state, SNAPSHOT), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (*snapshot < 0 || !changes_settings)
        return *snapshot >= 0;
    struct text lines = {.arena = &arena};
    text_add(&lines, "\n");
    return flock(*snapshot, LOCK_SH) == 0 && list_settings(view, "", &lines) &&
           (lseek(*snapshot, 0, SEEK_END) > 0 || fd_write_all(*snapshot, lines.bytes, lines.length));
}

bool provenance_note_unwatched(const struct view *view)
{
    ARENA_SCOPED(arena);
    FD_SCOPED snapshot = open(path_join(&arena, view->state, SNAPSHOT), O_RDWR | O_CLOEXEC);
    if (snapshot < 0)
        return errno == ENOENT;
    const bool all_ended = flock(snapshot, LOCK_EX | LOCK_NB) == 0;
    struct text before = {.arena = &arena}, added = {.arena = &arena};
    if (!fd_read_all(snapshot, MAX_FILE_BYTES, &before))
        return false;
    return !before.length || (list_settings(view, text_string(&before), &added) &&
                              append(&arena, view, SETTINGS, text_string(&added)) &&
                              (!all_ended || ftruncate(snapshot, 0) == 0));
}

bool provenance_note_push(const struct view *view, const char *url, const char *ref, const char *commit)
{
    ARENA_SCOPED(arena);
    return note(&arena, view, REMOTE_WORK, arena_printf(&arena, "%s\n%s %s", url, ref, commit));
}

bool provenance_owns_branch(const struct view *view, const char *url, const char *ref, const char *commit)
{
    ARENA_SCOPED(arena);
    return lists(&arena, view, REMOTE_WORK, arena_printf(&arena, "%s\n%s %s", url, ref, commit), false);
}

bool provenance_note_pull_request(const struct view *view, const char *url, const char *name)
{
    return provenance_note_push(view, url, "pull request", name);
}

bool provenance_opened_pull_request(const struct view *view, const char *url, const char *name)
{
    return provenance_owns_branch(view, url, "pull request", name);
}
