/* Which URLs a command may use, and what in the repository must not run while it has credentials. */
#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "data/git.h"
#include "exec/remotes/internal.h"
#include "exec/sandbox/gitconfig.h"
#include "git/config_file.h"
#include "git/provenance.h"
#include "git/query.h"
#include "view/gitdir.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 1 << 20, MAX_SUBMODULE_DEPTH = 8 };

#define TWO_STEPS "run git fetch, then git merge or git rebase"

static const struct git_variable always_forced[] = DATA_FORCED_WITH_CREDENTIALS;
static const char *const known_programs[] = DATA_KNOWN_PROGRAMS;

static bool checks_out(const struct remote *remote)
{
    return remote_runs(remote, "pull submodule/* subtree/add subtree/pull pr/checkout repo/sync");
}

static bool is_known_program(const char *command)
{
    for (size_t i = 0; i < COUNT_OF(known_programs); i++)
        if (equals(command, known_programs[i]))
            return true;
    return false;
}

/* git cannot be told to pass over an include, so the file shows as empty. In git's sandbox `~` has none. */
static bool disarm_include(struct remote *remote, const struct git_variable *setting)
{
    char real[PATH_MAX];
    const char *path = path_join(remote->arena, path_parent(remote->arena, setting->file), setting->value);
    if (*setting->value == '~' || !file_real_path(path, real) ||
        view_writer(remote->view, real) != WRITER_ANY)
        return true;
    if (checks_out(remote))
        return fail(remote->error,
                    "git's settings include %s, which must not be read with credentials: " TWO_STEPS,
                    quote_word(remote->arena, real));
    VEC_PUSH(remote->arena, &remote->policy->binds,
             (struct rootfs_step){ROOTFS_COVER, arena_string(remote->arena, real), "", 0});
    return true;
}

/* The shim has the hook run in a sandbox with no credentials. */
static void redirect_hook(struct remote *remote, const struct git_variable *setting)
{
    const char *name = git_config_file_setting(remote->arena, setting->name, "").subsection;
    if (ends_with(setting->name, ".command"))
        remote_force(
            remote, setting->name,
            arena_printf(remote->arena, GITCONFIG_SETTING_HOOK " %s", quote_word(remote->arena, name)));
    else if (remote->command->skips_pre_push && equals(setting->value, "pre-push"))
        remote_force(remote, arena_printf(remote->arena, "hook.%s.enabled", name), "false");
}

/* The same for a filter or a merge driver, which git starts anew for each file. */
static void redirect_driver(struct remote *remote, const struct git_variable *setting)
{
    struct text line = {.arena = remote->arena};
    text_printf(&line, GITCONFIG_DRIVER " %s", quote_word(remote->arena, setting->name));
    for (const char *letter = starts_with(setting->name, "merge.") ? DATA_MERGE_PLACEHOLDERS
                                                                   : DATA_FILTER_PLACEHOLDERS;
         *letter; letter++)
        text_printf(&line, " %%%c", *letter);
    remote_force(remote, setting->name, text_string(&line));
}

static bool disarm(struct remote *remote, const struct git_variable *setting)
{
    if (git_setting_among(setting->name, NULL, "include.path includeif.*.path"))
        return disarm_include(remote, setting);
    if (git_setting_among(setting->name, NULL, "submodule.*.update") && *setting->value == '!')
        remote_force(remote, setting->name, "checkout");
    if (git_setting_among(setting->name, NULL, "hook.*.command hook.*.event"))
        redirect_hook(remote, setting);
    if (is_known_program(setting->value))
        return true;
    const bool is_driver = git_setting_among(setting->name, NULL, DATA_DRIVERS);
    if (is_driver && !ends_with(setting->name, ".process")) {
        redirect_driver(remote, setting);
        return true;
    }
    if (is_driver && checks_out(remote))
        return fail(remote->error, "%s names a program, which must not run with credentials: " TWO_STEPS,
                    quote_word(remote->arena, setting->name));
    if (is_driver || git_setting_among(setting->name, NULL, DATA_OTHER_PROGRAMS))
        remote_force(remote, setting->name, "false");
    return true;
}

static bool read_state(struct remote *remote, const char *folder, struct git_state *state)
{
    if (!git_state_read_settings(state, git_query, remote->view, folder))
        return fail(remote->error, "git cannot read its settings: check that `git config --list` works");
    VEC_EACH (setting, &state->settings)
        if (!disarm(remote, setting))
            return false;
    return true;
}

static void add_remote(struct remote *remote, const struct git_state *state, const char *name)
{
    struct strings urls = git_values(state, "remote", name, remote->pushes ? "pushurl" : "url");
    if (!urls.count)
        urls = git_values(state, "remote", name, "url");
    if (!urls.count)
        strings_add(remote->arena, &urls, name);
    strings_extend(remote->arena, &remote->urls, &urls);
}

/* `name` may be a group's. */
static void add_remotes(struct remote *remote, const char *name)
{
    const struct strings lines = git_values(&remote->git, "remotes", NULL, lower_case(remote->arena, name));
    const struct strings members =
        strings_split(remote->arena, strings_join(remote->arena, &lines, " "), " \t");
    VEC_EACH (member, &members)
        add_remote(remote, &remote->git, *member);
    if (!members.count || git_value(&remote->git, "remote", name, "url"))
        add_remote(remote, &remote->git, name);
}

static void add_every_remote(struct remote *remote, const struct git_state *state)
{
    const struct strings names = git_named_urls(state, "remote");
    VEC_EACH (name, &names)
        add_remote(remote, state, *name);
}

static bool survey_submodules(struct remote *remote, const char *top, unsigned depth);

/* git may enter a submodule for any of these commands, and obeys the .git that it finds there. */
static bool survey_submodule(struct remote *remote, const char *folder, unsigned depth)
{
    const char *git = path_join(remote->arena, folder, ".git");
    struct stat status;
    if (lstat(git, &status) != 0)
        return true;
    char real[PATH_MAX];
    const char *target = S_ISREG(status.st_mode) ? gitdir_read_pointer(remote->arena, git) : NULL;
    if (!file_real_path(target ? path_join(remote->arena, folder, target) : git, real) ||
        !provenance_trusts_settings(remote->view, real) || depth == MAX_SUBMODULE_DEPTH)
        return fail(remote->error,
                    "project code has chosen the settings of the submodule %s, so git gets no credentials: "
                    "remove that folder, and run git submodule update",
                    quote_word(remote->arena, folder));
    struct git_state state = {.arena = remote->arena};
    if (!read_state(remote, real, &state))
        return false;
    if (remote_runs(remote, "fetch pull submodule/*"))
        add_every_remote(remote, &state);
    return survey_submodules(remote, folder, depth + 1);
}

static bool survey_submodules(struct remote *remote, const char *top, unsigned depth)
{
    const char *path = path_join(remote->arena, top, ".gitmodules");
    struct text text = {.arena = remote->arena};
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    if (!file_read(path, MAX_FILE_BYTES, &text, remote->error))
        return false;
    for (struct git_config_file file = {.arena = remote->arena, .next = text_string(&text)};
         git_config_file_next(&file);) {
        const struct git_setting *setting = &file.setting;
        if (equals(setting->key, "url") && remote_runs(remote, "submodule/update"))
            strings_add(remote->arena, &remote->urls, setting->value);
        if (equals(setting->key, "path") &&
            !survey_submodule(remote, path_join(remote->arena, top, setting->value), depth))
            return false;
    }
    return true;
}

static void choose_urls(struct remote *remote)
{
    const struct strings operands = remote->command->operands;
    const char *repo = remote->command->repo;
    if (remote->command->program == PLAN_GH) {
        if (remote_runs(remote, "pr/checkout pr/create pr/merge pr/close issue/develop repo/sync repo/fork"))
            add_every_remote(remote, &remote->git);
    } else if (remote_runs(remote, "remote/update lfs/* submodule/*") ||
               (!remote->pushes && remote->command->all_remotes)) {
        add_every_remote(remote, &remote->git);
        VEC_EACH (setting, &remote->git.settings)
            if (remote_runs(remote, "submodule/update") &&
                git_setting_among(setting->name, NULL, "submodule.*.url"))
                strings_add(remote->arena, &remote->urls, setting->value);
        if (remote_runs(remote, "submodule/add"))
            strings_extend(remote->arena, &remote->urls, &operands);
    } else if (remote_runs(remote, "remote/*")) {
        VEC_EACH (operand, &operands)
            add_remote(remote, &remote->git, *operand);
    } else {
        add_remotes(remote, operands.count ? operands.items[0]
                            : repo         ? repo
                                           : git_default_remote(&remote->git, remote->pushes));
    }
}

/* Adds the settings in a repository's own file that no command put there. */
static bool add_users_settings(struct remote *remote, const char *git_dir)
{
    struct git_variables settings = {0};
    const char *file = path_join(remote->arena, git_common_dir(remote->arena, git_dir), "config");
    if (!provenance_is_users_repository(remote->view, git_dir) ||
        !git_config_file_read(remote->arena, file, &settings))
        return true;
    VEC_EACH (setting, &settings) {
        if (!git_setting_among(setting->name, NULL, PROVENANCE_SETTINGS))
            continue;
        if (!provenance_added_setting(remote->view, setting))
            VEC_PUSH(remote->arena, &remote->users, *setting);
        else if (git_setting_among(setting->name, NULL, DATA_STEERING))
            return fail(
                remote->error,
                "a command put %s into .git/config, so git gets no credentials until the user removes it",
                quote_word(remote->arena, setting->name));
    }
    return true;
}

/* An LFS server of its own, in the settings or in the project's .lfsconfig. */
static void add_lfs_urls(struct remote *remote, const char *top)
{
    struct git_variables project = {0};
    if (top && !git_config_file_read(remote->arena, path_join(remote->arena, top, ".lfsconfig"), &project))
        return;
    const struct git_variables *lists[] = {&remote->git.settings, &project};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (setting, lists[i])
            if (git_setting_among(setting->name, NULL, DATA_LFS_PLACES))
                strings_add(remote->arena, &remote->urls, setting->value);
}

bool remote_survey(struct remote *remote)
{
    const char *folder = remote_runs(remote, "clone repo/clone") ? NULL : remote->command->folder;
    const char *own = remote->view->git_dir;
    for (size_t i = 0; i < COUNT_OF(always_forced); i++)
        remote_force(remote, always_forced[i].name, always_forced[i].value);
    if (!read_state(remote, folder ? folder : "/", &remote->git))
        return false;
    VEC_EACH (setting, &remote->git.global)
        VEC_PUSH(remote->arena, &remote->users, *setting);
    if (!provenance_note_unwatched(remote->view))
        return fail_errno(remote->error, "cannot record git's new settings");
    if ((own && !add_users_settings(remote, own)) ||
        (folder && !(own && equals(folder, own)) && !add_users_settings(remote, folder)))
        return false;
    if (folder)
        git_state_read_branch(&remote->git, git_query, remote->view, folder);
    choose_urls(remote);
    const char *top = folder ? gitdir_work_tree(remote->arena, remote->command->cwd) : NULL;
    add_lfs_urls(remote, top);
    return !top || survey_submodules(remote, top, 0);
}
