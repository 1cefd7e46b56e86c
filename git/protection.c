#include "git/protection.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "data/git.h"
#include "git/disposable.h"
#include "git/hooks.h"
#include "git/provenance.h"
#include "git/query.h"
#include "git/state.h"
#include "view/gitdir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the state folder, and only if there are any: each one's .git, and a NUL. */
#define NESTED_FILE "git-repositories-found"

enum { NESTED_MAX_BYTES = 16 << 20 };

struct check {
    struct arena *arena;
    const struct view *view;
    bool deletes_trees, is_script;
    struct git_change change;
    struct error *error;
};

static bool holds(const struct check *check, const char *folder, const char *name)
{
    return faccessat(AT_FDCWD, path_join(check->arena, folder, name), F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static const char *installer_for(const struct check *check)
{
    static const struct {
        const char *file, *command;
    } installers[] = DATA_HOOK_INSTALLERS;
    for (size_t i = 0; i < COUNT_OF(installers); i++)
        if (holds(check, check->view->workspace, installers[i].file))
            return installers[i].command;
    return "git config core.hooksPath FOLDER";
}

static bool refuse(const struct check *check, const char *reason)
{
    error_set(check->error, false, "%s is protected: %s", quote_visible(check->arena, check->change.path),
              reason);
    errno = EROFS;
    return false;
}

static bool refuse_hook(const struct check *check)
{
    return refuse(check,
                  arena_printf(check->arena,
                               "the user's own git runs it as a hook. To set hooks up, run `%s`, which "
                               "asks the user",
                               installer_for(check)));
}

/* A nested git folder with no `objects` yet is still being made by a command. */
static bool is_users_git_folder(const struct check *check, const char *folder)
{
    if (equals(path_name(folder), ".git") && view_region(check->view, folder)->place == PLACE_GIT)
        return true;
    return (holds(check, folder, "objects") || holds(check, folder, "commondir")) &&
           holds(check, folder, "HEAD") && !provenance_made_repository(check->view, folder);
}

static bool has_setting(const struct git_variables *settings, const struct git_variable *wanted)
{
    const bool is_remotes = starts_with(wanted->name, "remote.");
    VEC_EACH (setting, settings)
        if (equals(setting->value, wanted->value) &&
            (equals(setting->name, wanted->name) ||
             /* `git remote rename` moves a whole section. */
             (is_remotes && starts_with(setting->name, "remote.") &&
              equals(strrchr(setting->name, '.'), strrchr(wanted->name, '.')))))
            return true;
    return false;
}

static bool may_replace_settings(const struct check *check)
{
    struct git_variables before = {0}, after = {0};
    struct stat status;
    if (lstat(check->change.from, &status) != 0 || !S_ISREG(status.st_mode) ||
        !git_config_file_read(check->arena, check->change.from, &after))
        return refuse(check, "what would replace it cannot be read as git's settings");
    if (!git_config_file_read(check->arena, check->change.path, &before))
        before = (struct git_variables){0};
    VEC_EACH (setting, &after) {
        if (has_setting(&before, setting))
            continue;
        if (equals(setting->name, "core.hookspath"))
            return refuse_hook(check);
        if (!git_setting_is_inert(setting))
            return refuse(check, arena_printf(check->arena,
                                              "the user's own git reads it, and %s is not among the settings "
                                              "known to be harmless",
                                              quote_visible(check->arena, setting->name)));
        setting->file = check->change.path;
        if (!provenance_note_setting(check->view, setting))
            return fail_errno(check->error, "cannot record a new setting of git's");
    }
    return true;
}

static bool writes(const struct check *check)
{
    return check->change.kind == GIT_CHANGE_WRITE ||
           (check->change.kind == GIT_CHANGE_REMOVE && !holds(check, "/", check->change.path));
}

static bool may_change_settings(const struct check *check)
{
    if (check->change.kind == GIT_CHANGE_RENAME)
        return may_replace_settings(check);
    return !writes(check) || refuse(check, "the user's own git reads it, so change it with `git config`");
}

/* Deleting a whole repository is for the gate to judge, and undo brings it back. */
static bool is_allowed_removal(const struct check *check)
{
    return check->change.kind == GIT_CHANGE_REMOVE && check->deletes_trees;
}

/* `git init` makes the folder, and fills it with samples that never run. */
static bool may_change_git_folders_hooks(const struct check *check)
{
    const char *path = check->change.path;
    for (const char *at = path; (at = strstr(at, "/hooks")); at++) {
        const char *rest = at + strlen("/hooks");
        if ((*rest && *rest != '/') || check->change.kind == GIT_CHANGE_MKDIR || ends_with(rest, ".sample") ||
            is_allowed_removal(check) ||
            (!*rest && check->change.kind != GIT_CHANGE_RENAME && check->change.kind != GIT_CHANGE_WRITE))
            continue;
        if (is_users_git_folder(check, arena_copy(check->arena, path, (size_t)(at - path))))
            return refuse_hook(check);
    }
    return true;
}

static const char *resolved(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return file_real_path(path, real) ? arena_string(arena, real) : path_tidy(arena, path);
}

static struct strings resolved_hook_folders(struct arena *arena, const struct view *view,
                                            const struct git_variables *settings, const char *top)
{
    struct strings folders = git_hook_folders(arena, view, settings, top);
    VEC_EACH (folder, &folders)
        *folder = resolved(arena, *folder);
    return folders;
}

static bool is_checkout(const struct check *check)
{
    return check->change.is_checkout && check->change.is_checkout(check->change.caller);
}

/* A tracked file is the project's own code, and a change to it shows in `git diff`. */
static bool is_tracked(const struct check *check)
{
    const char *path = check->change.path,
               *top = gitdir_work_tree(check->arena, path_parent(check->arena, path));
    struct strings pathspecs = {0}, tracked = {0};
    strings_add(check->arena, &pathspecs, arena_printf(check->arena, ":(literal)%s", path));
    return top && git_tracked_files(check->arena, check->view, top, &pathspecs, &tracked) && tracked.count;
}

static bool may_change_hook_folders(const struct check *check, const struct strings *folders, const char *top)
{
    const char *path = check->change.path;
    VEC_EACH (folder, folders) {
        const char *rest = path_below(path, *folder);
        /* With a hooksPath of `.`, not every new file of the project is a hook. */
        if (!rest || (path_within(top, *folder) && !git_is_hook_name(rest)) ||
            check->change.kind == GIT_CHANGE_MKDIR ||
            disposable_is_cache_name(path_name(path_parent(check->arena, path))) || is_checkout(check))
            continue;
        if (!is_tracked(check))
            return refuse_hook(check);
    }
    return true;
}

static struct protected_repository read_repository(struct arena *arena, const struct view *view,
                                                   const char *git_dir, const char *top)
{
    const struct git_variables settings = git_candidate_settings(arena, view, git_dir);
    const char *common = git_common_dir(arena, git_dir);
    struct protected_repository repository = {top, .hook_folders =
                                                       resolved_hook_folders(arena, view, &settings, top)};
    VEC_EACH (setting, &settings) {
        const char *included = git_included_file(arena, view, setting);
        if (!included)
            continue;
        if (path_within(setting->file, common) ||
            strings_contain(&repository.included_files, resolved(arena, setting->file)))
            strings_add(arena, &repository.included_files, resolved(arena, included));
        else
            strings_add(arena, &repository.global_files, path_tidy(arena, included));
    }
    return repository;
}

static void read_own(struct git_protection *protection)
{
    const struct view *view = protection->view;
    if (protection->own.top || !view->git_dir)
        return;
    protection->own = read_repository(protection->arena, view, view->git_dir,
                                      gitdir_work_tree(protection->arena, view->workspace));
    protection->own.top = view->workspace;
}

/* A repository that a command made has nothing to protect. */
static void add_nested(struct git_protection *protection, const struct check *check, const char *top)
{
    const char *dot_git = path_join(check->arena, top, ".git"),
               *target = gitdir_read_pointer(check->arena, dot_git);
    const char *git_dir = resolved(check->arena, target ? path_join(check->arena, top, target) : dot_git);
    struct protected_repository repository = {.top = arena_string(protection->arena, top)};
    if (is_users_git_folder(check, git_dir))
        repository = read_repository(protection->arena, check->view, git_dir, repository.top);
    VEC_PUSH(protection->arena, &protection->nested, repository);
}

bool git_protection_note_nested(const struct view *view, const struct strings *dot_gits)
{
    ARENA_SCOPED(arena);
    const char *path = path_join(&arena, view->state, NESTED_FILE);
    struct text list = {.arena = &arena};
    struct error unsaved;
    VEC_EACH (dot_git, dot_gits)
        text_add_bytes(&list, *dot_git, strlen(*dot_git) + 1);
    return list.length ? file_replace(path, list.bytes, list.length, &unsaved)
                       : unlink(path) == 0 || errno == ENOENT;
}

/* Their settings may name files anywhere, such as one folder of hooks beside several repositories. */
static void add_noted(struct git_protection *protection, const struct check *check)
{
    struct text list = {.arena = check->arena};
    struct error missing;
    protection->has_noted = true;
    if (file_read(path_join(check->arena, check->view->state, NESTED_FILE), NESTED_MAX_BYTES, &list,
                  &missing))
        for (size_t at = 0; at < list.length; at += strlen(list.bytes + at) + 1)
            add_nested(protection, check, path_parent(check->arena, list.bytes + at));
}

static bool is_known(const struct git_protection *protection, const char *top)
{
    VEC_EACH (known, &protection->nested)
        if (equals(known->top, top))
            return true;
    return false;
}

/* These may be newer than the note. Changes come in runs, so the last folder is remembered. */
static void add_enclosing(struct git_protection *protection, const struct check *check)
{
    const char *parent = path_parent(check->arena, check->change.path);
    if (equals(parent, protection->last_folder))
        return;
    for (const char *top = parent; !equals(top, check->view->workspace) && !equals(top, "/");
         top = path_parent(check->arena, top))
        if (holds(check, top, ".git") && !is_known(protection, top))
            add_nested(protection, check, top);
    snprintf(protection->last_folder, sizeof protection->last_folder, "%s", parent);
}

static bool may_change_named_files(const struct check *check, const struct protected_repository *repository)
{
    const bool is_included =
        strings_contain(&repository->included_files, check->change.path) ||
        (strings_contain(&repository->global_files, check->change.path) && !is_tracked(check));
    if (is_included && !is_checkout(check))
        return may_change_settings(check);
    return may_change_hook_folders(check, &repository->hook_folders, repository->top);
}

static bool may_change_nested(struct git_protection *protection, const struct check *check)
{
    if (is_allowed_removal(check) || view_region(check->view, check->change.path)->place == PLACE_GIT)
        return true;
    if (!protection->has_noted)
        add_noted(protection, check);
    add_enclosing(protection, check);
    VEC_EACH (repository, &protection->nested)
        if (!may_change_named_files(check, repository))
            return false;
    return true;
}

/* These would make git take its settings, or the sandbox its objects, from another folder. */
static bool is_redirection(const struct check *check, const char *name)
{
    const char *path = check->change.path, *own = check->view->git_common_dir;
    if (!is_among(name, "commondir alternates") ||
        !(writes(check) || check->change.kind == GIT_CHANGE_RENAME))
        return false;
    if (equals(name, "commondir"))
        return is_users_git_folder(check, path_parent(check->arena, path));
    return equals(path,
                  path_join(check->arena, own ? own : path_join(check->arena, check->view->workspace, ".git"),
                            "objects/info/alternates"));
}

/* A script's git has none of the user's global hooks, and cannot sign. The last value of a setting counts. */
static bool may_commit_by_script(const struct check *check, const char *git_dir)
{
    const struct git_variables settings = git_candidate_settings(check->arena, check->view, git_dir);
    struct strings seen = {0};
    for (size_t i = settings.count; i-- > 0;) {
        const struct git_variable *setting = &settings.items[i];
        if (!git_setting_among(setting->name, NULL, DATA_FOR_A_COMMIT) ||
            strings_contain(&seen, setting->name))
            continue;
        strings_add(check->arena, &seen, setting->name);
        if (!setting->of_repository && git_is_on(setting->value))
            return refuse(
                check, arena_printf(check->arena,
                                    "a script's commit would go without the user's %s, so run git directly",
                                    quote_visible(check->arena, setting->name)));
    }
    return true;
}

static bool may_change_git_folder(const struct check *check, const char *name)
{
    const char *path = check->change.path;
    if (check->change.kind == GIT_CHANGE_MKDIR && equals(name, "objects"))
        return view_region(check->view, path)->place == PLACE_GIT ||
               provenance_note_repository(check->view, path_parent(check->arena, path)) || errno == ENOENT ||
               fail_errno(check->error, "cannot record a new repository");
    if ((equals(name, "config") || equals(name, "config.worktree")) &&
        is_users_git_folder(check, path_parent(check->arena, path)))
        return may_change_settings(check);
    if (check->is_script && check->change.kind == GIT_CHANGE_WRITE && is_among(name, DATA_COMMIT_MESSAGES) &&
        is_users_git_folder(check, path_parent(check->arena, path)))
        return may_commit_by_script(check, path_parent(check->arena, path));
    if (is_redirection(check, name))
        return refuse(check, "it tells git where the repository is");
    return may_change_git_folders_hooks(check);
}

bool git_protection_allows(struct git_protection *protection, struct git_change change, struct error *error)
{
    ARENA_SCOPED(arena);
    const struct check check = {
        &arena, protection->view, protection->deletes_trees, protection->is_script, change, error};
    const char *name = path_name(change.path);
    read_own(protection);
    return may_change_git_folder(&check, name) && may_change_named_files(&check, &protection->own) &&
           may_change_nested(protection, &check);
}

bool git_protection_allows_write(const struct view *view, const char *path, bool exists, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *name = path_name(path);
    if (!starts_with(name, "config") && !ends_with(name, "gitconfig") && !git_is_hook_name(name) &&
        !(exists && (strstr(path, "hook") || strstr(path, "husky"))))
        return true;
    return git_protection_allows(&(struct git_protection){.arena = &arena, .view = view},
                                 (struct git_change){GIT_CHANGE_WRITE, .path = path}, error);
}

void git_protection_explain(struct git_protection *protection, const char *path, struct error *error)
{
    ARENA_SCOPED(arena);
    const struct check check = {&arena, protection->view, .change.path = path, .error = error};
    read_own(protection);
    const char *own = check.view->git_common_dir, *rest = own ? path_below(path, own) : NULL;
    if (!rest || ends_with(rest, ".sample") || protection->own.hook_folders.count ||
        git_hooks_in(check.arena, path_join(check.arena, own, "hooks")).count)
        return;
    /* Any `git config` takes that lock, so it means hooks only in a project that has an installer. */
    if (starts_with(rest, "hooks/") ||
        (equals(rest, "config.lock") && !ends_with(installer_for(&check), "FOLDER")))
        error_set(error, false,
                  "git's hooks were not set up, since only the user may do that: run `%s`, which asks them",
                  installer_for(&check));
}
