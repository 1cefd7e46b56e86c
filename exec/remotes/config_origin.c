/* ORIGIN_FILE lists each setting that appeared while a command could write .git. The snapshot holds those
 * from before the command. Both have one hash of a name and value on each line, since a value may be a
 * secret. */
#include "exec/remotes/config_origin.h"

#include "base/file.h"
#include "base/path.h"
#include "git/config_file.h"
#include "store/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define ORIGIN_FILE "git-settings-added.1"
#define SNAPSHOT_NAME "git-settings-before.1"

enum { MAX_FILE_BYTES = 16 << 20 };

static bool read_if_present(const char *path, struct text *text, struct error *error)
{
    return file_read(path, MAX_FILE_BYTES, text, error) || errno == ENOENT || errno == ENOTDIR;
}

static bool is_followed(const char *name)
{
    static const char *const prefixes[] = {"remote.", "url.",    "submodule.",     "credential.",
                                           "http.",   "include", "core.sshcommand"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}

static bool read_settings(struct arena *arena, const struct view *view, struct git_variables *settings,
                          struct error *error)
{
    const char *path = view->git_common_dir ? path_join(arena, view->git_common_dir, "config")
                                            : path_join(arena, view->workspace, ".git/config");
    struct text text = {.arena = arena};
    if (!read_if_present(path, &text, error))
        return false;
    for (struct git_config_file file = {.arena = arena, .next = text_string(&text)};
         git_config_file_next(&file);) {
        const char *name = git_config_file_name(arena, &file.setting);
        if (is_followed(name))
            VEC_PUSH(arena, settings, (struct git_variable){name, file.setting.value, path});
    }
    return true;
}

/* The subsection is left out of a remote's, so that renaming it does not change whose it is. */
static const char *line_of(struct arena *arena, const struct git_variable *setting)
{
    const char *name = starts_with(setting->name, "remote.") ? strrchr(setting->name, '.') : setting->name;
    return arena_printf(arena, "%016" PRIx64 "\n",
                        stable_hash(arena_printf(arena, "%s\n%s", name, setting->value)));
}

/* The lines of the present settings that `known` lacks. */
static bool list_new(const struct view *view, const char *known, struct text *lines, struct error *error)
{
    struct git_variables settings = {0};
    if (!read_settings(lines->arena, view, &settings, error))
        return false;
    VEC_EACH (setting, &settings)
        if (!strstr(known, line_of(lines->arena, setting)))
            text_add(lines, line_of(lines->arena, setting));
    return true;
}

/* Enters what is new since the snapshot. An empty snapshot means that no command is under way. */
static bool settle(const struct view *view, int snapshot, struct error *error)
{
    ARENA_SCOPED(arena);
    struct text before = {.arena = &arena}, added = {.arena = &arena};
    if (!fd_read_all(snapshot, MAX_FILE_BYTES, &before))
        return fail_errno(error, "cannot read %s", SNAPSHOT_NAME);
    if (before.length > 0 && !list_new(view, text_string(&before), &added, error))
        return false;
    if (added.length > 0) {
        FD_SCOPED origins = state_open_locked(path_join(&arena, view->state, ORIGIN_FILE), O_APPEND, error);
        if (origins < 0 || !fd_write_all(origins, added.bytes, added.length))
            return fail_errno(error, "cannot write %s", ORIGIN_FILE);
    }
    return before.length == 0 || ftruncate(snapshot, 0) == 0 ||
           fail_errno(error, "cannot empty %s", SNAPSHOT_NAME);
}

static bool update(const struct execution *execution, bool begins, struct error *error)
{
    /* Where there is no repository yet, a clone can make one. */
    if (!(execution->plan->grants & (execution->view->git_dir ? GRANT_GIT : GRANTS_TRUSTED)))
        return true;
    ARENA_SCOPED(arena);
    const struct view *view = execution->view;
    FD_SCOPED snapshot = state_open_locked(path_join(&arena, view->state, SNAPSHOT_NAME), O_APPEND, error);
    if (snapshot < 0 || !settle(view, snapshot, error))
        return false;
    if (!begins)
        return true;
    struct text lines = {.arena = &arena};
    text_add(&lines, "\n");
    return list_new(view, "", &lines, error) && (fd_write_all(snapshot, lines.bytes, lines.length) ||
                                                 fail_errno(error, "cannot write %s", SNAPSHOT_NAME));
}

bool config_origin_begin(const struct execution *execution, struct error *error)
{
    return update(execution, true, error);
}

void config_origin_end(const struct execution *execution)
{
    struct error left_for_later;
    update(execution, false, &left_for_later);
}

bool config_origin_sort(struct arena *arena, const struct view *view, struct git_variables *by_user,
                        struct git_variables *by_commands, struct error *error)
{
    /* In this order, a setting that another command makes meanwhile is in the ledger or not in the snapshot.
     */
    struct git_variables settings = {0};
    struct text before = {.arena = arena}, origins = {.arena = arena};
    if (!read_settings(arena, view, &settings, error) ||
        !read_if_present(path_join(arena, view->state, SNAPSHOT_NAME), &before, error) ||
        !read_if_present(path_join(arena, view->state, ORIGIN_FILE), &origins, error))
        return false;
    VEC_EACH (setting, &settings) {
        const char *line = line_of(arena, setting);
        const bool added =
            strstr(text_string(&origins), line) || (before.length > 0 && !strstr(text_string(&before), line));
        struct git_variables *list = added ? by_commands : by_user;
        VEC_PUSH(arena, list, *setting);
    }
    return true;
}
