/* What a git command's sandbox has beyond any other's: the shim under each of its names, the settings that
 * lead git to it, and the user's hooks. */
#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "data/git.h"
#include "exec/git/internal.h"
#include "exec/remotes/remote.h"
#include "git/hooks.h"
#include "git/provenance.h"
#include "git/state.h"
#include "view/gitdir.h"
#include "view/programs.h"

#include <unistd.h>

struct setup {
    struct arena *arena;
    const struct view *view;
    const struct plan *plan;
    struct net_policy *policy;
    struct git_variables candidates; /* Every setting that git may read. */
    struct strings made;             /* The paths of the links and binds so far. */
};

static void add_step(struct setup *setup, enum rootfs_step_kind kind, const char *path, const char *source)
{
    if (strings_contain(&setup->made, path))
        return;
    strings_add(setup->arena, &setup->made, path);
    VEC_PUSH(setup->arena, &setup->policy->binds, (struct rootfs_step){kind, path, source, 0});
}

static void force(struct setup *setup, const char *name, const char *value)
{
    remote_force_setting(setup->arena, setup->policy, name, value);
}

static void force_shim(struct setup *setup, const char *name, const char *path)
{
    add_step(setup, ROOTFS_LINK, path, GITCONFIG_SAFESH);
    force(setup, name, path);
}

/* Hooks have the project's PATH. These come before it, so that the project cannot replace git, or a wrapper
 * around it. False if there is no such program. */
static bool pin(struct setup *setup, const char *name)
{
    const char *program = view_find_program(setup->arena, setup->view, name);
    if (program)
        add_step(setup, ROOTFS_LINK, path_join(setup->arena, GITCONFIG_PROGRAMS, name), program);
    return program != NULL;
}

/* Shows a file or folder of the user's that the sandbox lacks. Never one that holds the home folder or a
 * place that the sandbox has already. */
static void show(struct setup *setup, const char *path)
{
    char real[PATH_MAX];
    const enum place place = view_region(setup->view, path)->place;
    if ((place != PLACE_OUTSIDE && place != PLACE_SCRATCH) || !file_real_path(path, real) ||
        path_within(setup->view->home, real) || path_within_any(path, &setup->made))
        return;
    /* Where a command can choose what the path leads to, it becomes a symlink, which shows nothing new. */
    const bool is_fixed = view_writer(setup->view, path) == WRITER_NONE;
    VEC_EACH (region, &setup->view->regions)
        if (path_within(region->path, path) || (is_fixed && path_within(region->host, real)))
            return;
    if (is_fixed || place == PLACE_OUTSIDE)
        add_step(setup, is_fixed ? ROOTFS_READ : ROOTFS_LINK, path, arena_string(setup->arena, real));
}

/* Only a setting or a symlink that commands cannot write may bring a file into the sandbox. `file` has no
 * symlink before its last name. */
static bool is_users(const struct setup *setup, const char *file)
{
    const char *git_dir = setup->plan->git.folder;
    const enum place place = view_region(setup->view, file)->place;
    return (place != PLACE_WORKSPACE && place != PLACE_WRITE_GRANT) ||
           (git_dir && provenance_is_users_repository(setup->view, git_dir) &&
            path_within(file, git_common_dir(setup->arena, git_dir)));
}

/* git passes over a hook that is a dangling symlink without a word, so each link's target must be there. */
static void show_link_targets(struct setup *setup, const char *path)
{
    enum { MAX_LINKS = 8 };
    char target[PATH_MAX], folder[PATH_MAX];
    for (unsigned links = 0; links < MAX_LINKS; links++) {
        const ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0 || !file_real_path(path_parent(setup->arena, path), folder) ||
            !is_users(setup, path_join(setup->arena, folder, path_name(path))))
            return;
        path = path_tidy(setup->arena,
                         path_join(setup->arena, folder, arena_copy(setup->arena, target, (size_t)length)));
        show(setup, path);
    }
}

static struct strings hook_folders(const struct setup *setup)
{
    struct arena *arena = setup->arena;
    struct strings folders = git_hook_folders(arena, setup->view, &setup->candidates,
                                              gitdir_work_tree(arena, setup->plan->git.cwd));
    if (setup->plan->git.folder)
        strings_add(arena, &folders,
                    path_join(arena, git_common_dir(arena, setup->plan->git.folder), "hooks"));
    return folders;
}

static void show_hooks(struct setup *setup)
{
    const struct strings folders = hook_folders(setup);
    VEC_EACH (folder, &folders) {
        show(setup, *folder);
        show_link_targets(setup, *folder);
        const struct strings hooks = git_hooks_in(setup->arena, *folder);
        VEC_EACH (hook, &hooks)
            show_link_targets(setup, *hook);
    }
}

/* A hook, a filter or a driver that a setting names by its path. */
static void show_programs(struct setup *setup)
{
    VEC_EACH (setting, &setup->candidates) {
        if (!git_setting_among(setting->name, NULL, DATA_DRIVERS " hook.*.command diff.*.textconv"))
            continue;
        const char *word = arena_copy(setup->arena, setting->value, strcspn(setting->value, " \t"));
        const char *program = path_expand_home(setup->arena, setup->view->home, word);
        if (*program == '/')
            show(setup, path_tidy(setup->arena, program));
    }
}

/* A shim costs a sandbox each time that git runs it, so only the hooks that exist get one. Submodules have
 * hooks of their own, and there the usual ones do. */
static void intercept_hooks(struct setup *setup)
{
    struct strings names = strings_split(setup->arena, "pre-push", " ");
    const struct strings folders = hook_folders(setup);
    VEC_EACH (folder, &folders) {
        const struct strings hooks = git_hooks_in(setup->arena, *folder);
        VEC_EACH (hook, &hooks)
            strings_add(setup->arena, &names, path_name(*hook));
    }
    if (starts_with(setup->plan->git.subcommand, "submodule/") ||
        access(path_join(setup->arena, setup->view->workspace, ".gitmodules"), F_OK) == 0) {
        const struct strings usual = strings_split(setup->arena, DATA_SUBMODULE_HOOKS, " ");
        strings_extend(setup->arena, &names, &usual);
    }
    VEC_EACH (name, &names)
        add_step(setup, ROOTFS_LINK, path_join(setup->arena, SHIM_HOOKS, *name), GITCONFIG_SAFESH);
    add_step(setup, ROOTFS_LINK, GITCONFIG_SETTING_HOOK, GITCONFIG_SAFESH);
    add_step(setup, ROOTFS_LINK, GITCONFIG_DRIVER, GITCONFIG_SAFESH);
    force(setup, "core.hooksPath", SHIM_HOOKS);
    force(setup, "hook.pre-push.enabled", "true");
    if (setup->plan->git.skips_pre_push)
        net_policy_set(setup->arena, setup->policy, "GIT_LFS_SKIP_PUSH", "1");
}

static void intercept_downloads(struct setup *setup, bool has_lfs)
{
    if (has_lfs) {
        force_shim(setup, "lfs.customtransfer.safesh.path", SHIM_LFS_AGENT);
        force(setup, "lfs.customtransfer.safesh.concurrent", "false");
        force(setup, "lfs.standalonetransferagent", "safesh");
    }
    VEC_EACH (setting, &setup->candidates) {
        if (!git_setting_among(setting->name, NULL, "remote.*.promisor") || !git_is_on(setting->value))
            continue;
        const char *remote = git_config_file_setting(setup->arena, setting->name, "").subsection;
        add_step(setup, ROOTFS_LINK, SHIM_REMOTE_HELPER, GITCONFIG_SAFESH);
        force(setup, arena_printf(setup->arena, "remote.%s.vcs", remote), "safesh");
        force(setup, "protocol.safesh.allow", "always");
    }
}

static void intercept_signing(struct setup *setup)
{
    force_shim(setup, "gpg.openpgp.program", SHIM_SIGNERS "/openpgp");
    force_shim(setup, "gpg.x509.program", SHIM_SIGNERS "/x509");
    force_shim(setup, "gpg.ssh.program", SHIM_SIGNERS "/ssh");
    force_shim(setup, "gpg.ssh.defaultKeyCommand", SHIM_DEFAULT_KEY);
}

/* After an upgrade, a long-running safesh finds the new file under its own name. */
static const char *own_program(struct arena *arena)
{
    char path[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    char *program = arena_copy(arena, path, length < 0 ? 0 : (size_t)length);
    if (ends_with(program, " (deleted)"))
        program[strlen(program) - strlen(" (deleted)")] = '\0';
    return access(program, X_OK) == 0 ? program : NULL;
}

static struct git_variables users_settings(const struct setup *setup, const struct git_variables *all)
{
    struct git_variables kept = {0};
    char file[PATH_MAX];
    VEC_EACH (setting, all)
        if (git_setting_among(setting->name, NULL, "remote.*.promisor") ||
            (git_setting_among(setting->name, NULL,
                               DATA_DRIVERS
                               " hook.*.command diff.*.textconv core.hooksPath init.templateDir") &&
             file_real_path(setting->file, file) && is_users(setup, file)))
            VEC_PUSH(setup->arena, &kept, *setting);
    return kept;
}

static bool names_users_file(const struct setup *setup, const struct git_variable *setting)
{
    const char *included = git_included_file(setup->arena, setup->view, setting);
    if (included)
        return view_writer(setup->view, included) == WRITER_NONE;
    return is_one_of(*setting->value, "~/") && git_setting_among(setting->name, NULL, DATA_NAMING_FILES);
}

/* A repository's settings may name a file that the sandbox lacks, or start a path at `~`, which is another
 * folder there. git would pass over both without a word. So it reads a copy of those settings after the
 * originals, and only in that repository. */
static bool add_repository_settings(struct setup *setup, const struct git_variables *all, struct error *error)
{
    struct arena *arena = setup->arena;
    const char *git_dir = setup->plan->git.folder;
    struct git_variables own = {0};
    bool is_needed = false;
    VEC_EACH (setting, all) {
        if (!setting->of_repository)
            continue;
        VEC_PUSH(arena, &own, *setting);
        is_needed = is_needed || names_users_file(setup, setting);
    }
    if (!is_needed || !provenance_is_users_repository(setup->view, git_dir))
        return true;
    struct gitconfig_files files = {0};
    if (!gitconfig_copy_repository(arena, setup->view, &own, &files, error))
        return false;
    VEC_EACH (file, &files)
        VEC_PUSH(arena, &setup->policy->files, *file);
    char *pattern = arena_string(arena, git_dir);
    for (char *special; (special = strpbrk(pattern, "\\*[\n"));)
        *special = '?';
    remote_add_setting(arena, setup->policy, arena_printf(arena, "includeIf.gitdir:%s.path", pattern),
                       GITCONFIG_REPOSITORY_FILE);
    return true;
}

/* A new repository gets the user's own hooks and settings. The workspace's cannot, since nothing may add
 * hooks there. */
static void show_template(struct setup *setup)
{
    const struct plan_git *git = &setup->plan->git;
    if (!is_among(git->subcommand, "clone init") || !git->operands.count ||
        equals(path_tidy(setup->arena,
                         path_join(setup->arena, git->cwd, git->operands.items[git->operands.count - 1])),
               setup->view->workspace))
        return;
    VEC_EACH (setting, &setup->candidates) {
        const char *folder = path_expand_home(setup->arena, setup->view->home, setting->value);
        if (equals(setting->name, "init.templatedir") && *folder == '/' &&
            view_writer(setup->view, folder) == WRITER_NONE) {
            show(setup, path_tidy(setup->arena, folder));
            force(setup, setting->name, folder);
        }
    }
}

void setup_skip_installers(struct arena *arena, const struct execution *execution, struct net_policy *policy)
{
    static const struct {
        const char *folder, *variable;
    } installers[] = DATA_SKIPPED_INSTALLERS;
    const struct view *view = execution->view;
    if ((execution->plan->grants & (GRANT_REGISTRY | GRANT_HOOKS)) != GRANT_REGISTRY || !view->git_dir)
        return;
    const struct git_variables settings = git_candidate_settings(arena, view, view->git_dir);
    const struct strings folders = git_hook_folders(arena, view, &settings, view->workspace);
    VEC_EACH (folder, &folders)
        for (size_t i = 0; i < COUNT_OF(installers); i++)
            if (strstr(*folder, installers[i].folder) && access(*folder, F_OK) == 0)
                strings_add(arena, &policy->variables, installers[i].variable);
}

bool setup_add(struct arena *arena, const struct broker *broker, struct net_policy *policy,
               struct error *error)
{
    struct setup setup = {arena, broker->execution->view, broker->execution->plan, .policy = policy};
    const char *program = own_program(arena);
    /* Without it git would find no pre-push hook, and push unguarded. */
    if (!program)
        return fail(error, "safesh's own program is gone, and git needs it: install safesh again");
    add_step(&setup, ROOTFS_READ, GITCONFIG_SAFESH, program);
    if (broker->socket_path)
        add_step(&setup, ROOTFS_READ, SHIM_SOCKET, broker->socket_path);
    pin(&setup, "git");
    VEC_EACH (wrapper, &setup.plan->git.wrappers)
        pin(&setup, *wrapper);
    const bool has_lfs = pin(&setup, "git-lfs");
    const struct git_variables all = git_candidate_settings(arena, setup.view, setup.plan->git.folder);
    if (!add_repository_settings(&setup, &all, error))
        return false;
    setup.candidates = users_settings(&setup, &all);
    intercept_signing(&setup);
    show_template(&setup);
    if (setup.plan->grants & GRANT_REMOTE) {
        intercept_hooks(&setup);
    } else {
        show_hooks(&setup);
        show_programs(&setup);
        intercept_downloads(&setup, has_lfs);
    }
    return true;
}
