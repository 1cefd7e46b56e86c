#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "data/git.h"
#include "exec/remotes/internal.h"
#include "git/config_file.h"
#include "view/gitdir.h"
#include "view/programs.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

bool remote_runs(const struct remote *remote, const char *names)
{
    const struct strings patterns = strings_split(remote->arena, names, " ");
    VEC_EACH (pattern, &patterns)
        if (fnmatch(*pattern, remote->command->subcommand, 0) == 0)
            return true;
    return false;
}

void remote_allow(struct remote *remote, const char *host, unsigned port, bool configured)
{
    const char *name = lower_case(remote->arena, host);
    VEC_PUSH(remote->arena, &remote->policy->hosts,
             (struct net_policy_host){.name = name, .port = port, .configured = configured});
}

void remote_set(struct remote *remote, const char *name, const char *value)
{
    net_policy_set(remote->arena, remote->policy, name, value);
}

const char *remote_quote(struct arena *arena, const char *word)
{
    struct text quoted = {.arena = arena};
    for (text_add_char(&quoted, '\''); *word; word++)
        text_add_bytes(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? strlen("'\\''") : 1);
    text_add_char(&quoted, '\'');
    return text_string(&quoted);
}

/* git takes the last value in GIT_CONFIG_PARAMETERS. */
static void add_parameter(struct arena *arena, struct net_policy *policy, const char *name, const char *value,
                          bool is_last)
{
    static const char prefix[] = "GIT_CONFIG_PARAMETERS=";
    const char *added = arena_printf(arena, "%s=%s", remote_quote(arena, name), remote_quote(arena, value));
    VEC_EACH (variable, &policy->variables) {
        if (starts_with(*variable, prefix)) {
            const char *others = *variable + strlen(prefix);
            *variable =
                arena_printf(arena, "%s%s %s", prefix, is_last ? others : added, is_last ? added : others);
            return;
        }
    }
    strings_add(arena, &policy->variables, arena_printf(arena, "%s%s", prefix, added));
}

void remote_add_setting(struct arena *arena, struct net_policy *policy, const char *name, const char *value)
{
    add_parameter(arena, policy, name, value, false);
}

void remote_force_setting(struct arena *arena, struct net_policy *policy, const char *name, const char *value)
{
    add_parameter(arena, policy, name, value, true);
}

void remote_force(struct remote *remote, const char *name, const char *value)
{
    remote_force_setting(remote->arena, remote->policy, name, value);
}

void remote_add_file(struct remote *remote, const char *path, const char *contents)
{
    VEC_PUSH(remote->arena, &remote->policy->files, (struct plan_file){path, contents});
}

static void add_bind(struct remote *remote, enum rootfs_step_kind kind, const char *path, const char *source)
{
    VEC_PUSH(remote->arena, &remote->policy->binds,
             (struct rootfs_step){kind, path, arena_string(remote->arena, source), 0});
}

const char *remote_show(struct remote *remote, const char *path)
{
    char real[PATH_MAX];
    path = path_expand_home(remote->arena, remote->view->home, path);
    if (*path != '/' || !file_real_path(path, real) || view_writer(remote->view, real) == WRITER_ANY)
        return NULL;
    const char *place = arena_printf(remote->arena, REMOTE_FOLDER "/%zu", remote->policy->binds.count);
    add_bind(remote, ROOTFS_READ, place, real);
    return place;
}

bool remote_ask_host(const struct remote *remote, const char *const *argv, const struct strings *environment,
                     const char *input, struct text *answer)
{
    const struct subprocess program = {.program = view_find_program(remote->arena, remote->view, argv[0]),
                                       .argv = argv,
                                       .environment = environment->items,
                                       .input = input};
    return subprocess_run(&program, answer) == 0;
}

struct strings remote_host_environment(struct arena *arena, const struct view *view)
{
    struct strings variables = strings_split(
        arena, "GIT_TERMINAL_PROMPT=0 GIT_ASKPASS= GCM_INTERACTIVE=never GH_PROMPT_DISABLED=1", " ");
    strings_add(arena, &variables, view_trusted_path_variable(arena, view));
    for (char **variable = environ; *variable; variable++)
        if (starts_with(*variable, "GIT_CONFIG_GLOBAL=") ||
            !matches_extended("@(PATH|GIT_*|GCM_INTERACTIVE|SSH_ASKPASS*|GPG_TTY|DISPLAY|WAYLAND_DISPLAY)=*",
                              *variable, 0))
            strings_add(arena, &variables, *variable);
    return variables;
}

/* The BASE of SECTION.BASE.KEY. */
static const char *subsection_of(const struct remote *remote, const char *name)
{
    const char *subsection = git_config_file_setting(remote->arena, name, "").subsection;
    return subsection ? subsection : "";
}

/* By the longest url.BASE.insteadOf, or whichever key `pattern` names. NULL if none applies. */
static const char *rewrite(const struct remote *remote, const char *url, const char *pattern)
{
    const struct git_variables *lists[] = {&remote->git.global, &remote->git.settings};
    const struct git_variable *best = NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (setting, lists[i])
            if (fnmatch(pattern, setting->name, 0) == 0 && starts_with(url, setting->value) &&
                (!best || strlen(setting->value) > strlen(best->value)))
                best = setting;
    return best ? arena_printf(remote->arena, "%s%s", subsection_of(remote, best->name),
                               url + strlen(best->value))
                : NULL;
}

static struct remote_url resolve(const struct remote *remote, const char *url, const char *pattern)
{
    const char *rewritten = rewrite(remote, url, pattern);
    if (!rewritten)
        rewritten = rewrite(remote, url, "url.*.insteadof");
    return remote_url_parse(remote->arena, rewritten ? rewritten : url);
}

static bool is_same_place(const struct remote_url *left, struct remote_url right)
{
    if (left->transport != right.transport || !left->transport)
        return false;
    if (left->transport == TRANSPORT_FOLDER)
        return equals(left->path, right.path);
    return strcasecmp(left->host, right.host) == 0 && left->port == right.port;
}

/* Whether a setting of the user's names this host and port, or this very folder. */
static bool is_configured(const struct remote *remote, const struct remote_url *url)
{
    VEC_EACH (setting, &remote->users) {
        if (git_setting_among(setting->name, NULL, DATA_PLACES " " DATA_LFS_PLACES) &&
            (is_same_place(url, resolve(remote, setting->value, "url.*.insteadof")) ||
             is_same_place(url, resolve(remote, setting->value, "url.*.pushinsteadof"))))
            return true;
        if (url->transport != TRANSPORT_FOLDER &&
            git_setting_among(setting->name, NULL, "url.* http.* credential.*") &&
            is_same_place(url, remote_url_parse(remote->arena, subsection_of(remote, setting->name))))
            return true;
    }
    return false;
}

/* Where git looks for a folder: a relative one starts at the top of the work tree. */
static const char *locate_folder(const struct remote *remote, const char *path)
{
    const char *top = gitdir_work_tree(remote->arena, remote->command->cwd);
    const char *folder = top && !remote_runs(remote, "clone") ? top : remote->command->cwd;
    for (; starts_with(path, "../"); path += strlen("../"))
        folder = path_parent(remote->arena, folder);
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return path_join(remote->arena, folder, arena_copy(remote->arena, path, length));
}

/* Shows the git folder of a remote of the user's. False if it is no such thing, or commands can write it. */
static bool add_folder(struct remote *remote, const struct remote_url *url)
{
    static const char *const endings[] = {"/.git", "", ".git/.git", ".git"};
    const char *base = locate_folder(remote, path_expand_home(remote->arena, remote->view->home, url->path));
    if (!is_configured(remote, url) || path_within(base, remote->view->workspace))
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *path = arena_printf(remote->arena, "%s%s", base, endings[i]);
        char real[PATH_MAX];
        if (access(path_join(remote->arena, path, "objects"), F_OK) != 0 || !file_real_path(path, real))
            continue;
        if (view_writer(remote->view, real) == WRITER_ANY || path_within(remote->view->workspace, real) ||
            view_region(remote->view, real)->place == PLACE_GIT)
            return false;
        add_bind(remote, remote->pushes ? ROOTFS_WRITE : ROOTFS_READ, path, real);
        const struct strings guarded =
            strings_split(remote->arena, remote->pushes ? "hooks config" : "", " ");
        VEC_EACH (name, &guarded)
            add_bind(remote, ROOTFS_READ, path_join(remote->arena, path, *name),
                     path_join(remote->arena, real, *name));
        if (starts_with(url->path, "~/"))
            remote_force(remote, arena_printf(remote->arena, "url.%s.insteadOf", base), url->path);
        return true;
    }
    return false;
}

/* git-lfs speaks HTTPS even for an SSH remote, and the forge sends it on to a store. */
static void allow_lfs_hosts(struct remote *remote, const char *forge, bool over_ssh, bool configured)
{
    const struct {
        const char *forge, *const *hosts;
    } stores[] = DATA_LFS_STORES;
    if (!git_value(&remote->git, "filter", "lfs", "process"))
        return;
    remote->policy->has_direct_client = !remote_runs(remote, "fetch ls-remote remote/* objects");
    if (over_ssh)
        remote_allow(remote, forge, 0, configured);
    remote_allow(remote, arena_printf(remote->arena, "*.%s", forge), 0, false);
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        for (const char *const *host = stores[i].hosts;
             *host && matches_extended(stores[i].forge, forge, FNM_CASEFOLD); host++)
            remote_allow(remote, *host, 0, false);
}

static void add_urls(struct remote *remote)
{
    VEC(struct remote_url) urls = {0};
    const size_t binds_before = remote->policy->binds.count;
    VEC_EACH (text, &remote->urls) {
        VEC_PUSH(remote->arena, &urls,
                 resolve(remote, *text, remote->pushes ? "url.*.pushinsteadof" : "url.*.insteadof"));
        /* A push to a folder runs that repository's hooks, which project code may have written. */
        const struct remote_url *url = &urls.items[urls.count - 1];
        if (url->transport == TRANSPORT_FOLDER && !add_folder(remote, url) && remote->pushes) {
            remote->policy->binds.count = binds_before;
            return;
        }
    }
    bool all_configured = true;
    VEC_EACH (url, &urls) {
        const bool configured = is_configured(remote, url);
        all_configured &= configured || url->transport != TRANSPORT_HTTP;
        if (url->transport == TRANSPORT_HTTP)
            remote_http_add(remote, url, configured);
        const bool over_ssh = url->transport == TRANSPORT_SSH;
        const char *host = over_ssh ? remote_ssh_add(remote, url, configured) : url->host;
        if (host)
            allow_lfs_hosts(remote, host, over_ssh, configured);
    }
    remote_http_add_settings(remote, all_configured);
}

bool remote_add(struct arena *arena, const struct execution *execution, struct net_policy_proxy proxy,
                struct net_policy *policy, struct error *error)
{
    if (execution->plan->git.program == PLAN_NOT_GIT || !(execution->plan->grants & GRANT_REMOTE))
        return true;
    struct remote remote = {.arena = arena,
                            .view = execution->view,
                            .command = &execution->plan->git,
                            .proxy = proxy,
                            .policy = policy,
                            .error = error,
                            .git.arena = arena,
                            .ssh_config.arena = arena};
    remote.pushes = remote_runs(&remote, "push subtree/push");
    if (!remote_survey(&remote))
        return false;
    if (remote.command->program == PLAN_GH)
        remote_gh_add(&remote);
    add_urls(&remote);
    remote_add_file(&remote, REMOTE_FOLDER "/ssh_config", text_string(&remote.ssh_config));
    remote_set(&remote, "GIT_SSH_COMMAND", "ssh -F " REMOTE_FOLDER "/ssh_config");
    /* The usual one is in the private home folder, where project code could plant or read an answer. */
    remote_set(&remote, "XDG_CACHE_HOME", "/dev/shm");
    return true;
}
