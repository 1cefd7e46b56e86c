#include "git/provenance.h"

#include "base/file.h"
#include "base/path.h"
#include "data/git.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define REPOSITORIES "git-repositories-made.1"
#define SETTINGS "git-settings-added.1"
#define REMOTE_WORK "git-pushed.1"

enum { MAX_FILE_BYTES = 64 << 20 };

static const char *line_of(struct arena *arena, const char *key)
{
    return arena_printf(arena, "%016" PRIx64 "\n", stable_hash(key));
}

/* One short write with O_APPEND, so it needs no lock. */
static bool note(struct arena *arena, const struct view *view, const char *file, const char *key)
{
    FD_SCOPED fd = open(path_join(arena, view->state, file), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const char *line = line_of(arena, key);
    return fd >= 0 && fd_write_all(fd, line, strlen(line));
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
    return !provenance_made_repository(view, git_dir) ||
           (holds_only_inert_settings(&arena, path_join(&arena, common, "config")) &&
            holds_only_inert_settings(&arena, path_join(&arena, git_dir, "config.worktree")));
}

/* A remote's name is left out, so that renaming it does not change whose it is. So is the file, if it is that
 * of the workspace's own repository. */
static const char *setting_key(struct arena *arena, const struct view *view,
                               const struct git_variable *setting)
{
    const char *name = starts_with(setting->name, "remote.") ? strrchr(setting->name, '.') : setting->name;
    const char *own = view->git_common_dir ? view->git_common_dir : path_join(arena, view->workspace, ".git");
    return equals(setting->file, path_join(arena, own, "config"))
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
