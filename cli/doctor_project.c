/* cli/doctor_project.c: tries what this project needs in its real sandbox, read-only. */
#include "base/path.h"
#include "cli/doctor.h"
#include "data/toolchains.h"
#include "git/hooks.h"
#include "git/query.h"

#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *const *markers, *command;
} tools[] = DATA_PROJECT_TOOLS;

static const struct diagnosis not_applicable = {HEALTH_OK, NULL, NULL};

static const char *try_plan(struct arena *arena, const struct session *session, struct plan *plan,
                            struct error *error)
{
    struct outcome outcome;
    plan->timeout = TRIAL_SECONDS;
    return doctor_try(arena,
                      (struct execution){.config = &session->config, .view = &session->view, .plan = plan},
                      &outcome, error);
}

/* `argument` is the script's $0. */
static const char *try_script(struct arena *arena, const struct session *session, const char *script,
                              const char *argument, struct error *error)
{
    struct plan plan = {.cwd = session->view.workspace, .argv = strings_split(arena, "/bin/sh -c", " ")};
    strings_add(arena, &plan.argv, script);
    strings_add(arena, &plan.argv, argument);
    return try_plan(arena, session, &plan, error);
}

/* The first line of git's answer, or "". */
static const char *ask_git(struct arena *arena, const struct view *view, const char *words)
{
    const struct strings arguments = strings_split(arena, words, " ");
    struct text answer = {.arena = arena};
    if (!view->git_dir || !git_query(view, view->workspace, &arguments, &answer))
        return "";
    return arena_copy(arena, text_string(&answer), strcspn(text_string(&answer), "\n"));
}

static bool has_any(struct arena *arena, const struct view *view, const char *const *names)
{
    for (; *names; names++)
        if (access(path_join(arena, view->workspace, *names), F_OK) == 0)
            return true;
    return false;
}

static struct diagnosis check_interpreters(struct arena *arena, struct session *session)
{
    const struct view *view = &session->view;
    if (view->hidden_programs.count)
        return (struct diagnosis){
            HEALTH_BROKEN,
            arena_printf(arena, "on PATH, but cannot run inside: %s",
                         strings_join(arena, &view->hidden_programs, ", ")),
            "Make a broken virtualenv again. Move any other program to a folder such as ~/.local/bin."};
    struct strings found = {0};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (!has_any(arena, view, tools[i].markers))
            continue;
        struct error error;
        const char *line = try_script(
            arena, session,
            "said=$($0 2>&1) || { echo \"$said\"; exit 1; }; echo \"$(command -v ${0%% *}) is $said\"",
            tools[i].command, &error);
        if (!line)
            return (struct diagnosis){
                HEALTH_NOTE, arena_printf(arena, "`%s` fails: %s", tools[i].command, error.text),
                "Put it on the PATH that starts safesh, and add any folder that it misses to paths.read."};
        strings_add(arena, &found, line);
    }
    return found.count ? (struct diagnosis){HEALTH_OK, strings_join(arena, &found, "; "), NULL}
                       : not_applicable;
}

/* A hook may take minutes and change files, so only what starts it is tried. */
static const char hook_can_start[] =
    "[ -r \"$0\" ] || { echo 'it is hidden'; exit 1; }; read -r first <\"$0\"; case $first in '#!'*) ;; *) "
    "exit;; esac;"
    "set -- ${first#??}; [ \"${1##*/}\" = env ] && shift; [ \"$1\" = -S ] && shift;"
    "command -v \"$1\" >/dev/null || { echo \"$1 is missing\"; exit 1; };"
    "while IFS= read -r line; do case $line in INSTALL_PYTHON=*)"
    " [ -x \"${line#*=}\" ] || command -v pre-commit >/dev/null || { echo 'pre-commit is missing'; exit 1; "
    "};; esac; done <\"$0\"";

static struct diagnosis check_hooks(struct arena *arena, struct session *session)
{
    const struct view *view = &session->view;
    if (!view->git_dir)
        return not_applicable;
    /* A query has hooks turned off, so git cannot be asked for the folder. */
    const struct git_variables settings = git_candidate_settings(arena, view, view->git_common_dir);
    const struct strings folders = git_hook_folders(arena, view, &settings, view->workspace);
    const char *folder =
        folders.count ? folders.items[folders.count - 1] : path_join(arena, view->git_common_dir, "hooks");
    const struct strings hooks = git_hooks_in(arena, folder);
    struct strings names = {0};
    VEC_EACH (hook, &hooks) {
        struct error error;
        /* Only git's own sandbox is shown a folder of hooks elsewhere. */
        const bool is_visible = view_region(view, *hook)->place != PLACE_OUTSIDE;
        if (is_visible && !try_script(arena, session, hook_can_start, *hook, &error))
            return (struct diagnosis){
                HEALTH_BROKEN, arena_printf(arena, "%s cannot start: %s", *hook, error.text),
                "Put that program on the PATH that starts safesh, or add its folder to paths.read."};
        strings_add(arena, &names, path_name(*hook));
    }
    return names.count ? (struct diagnosis){HEALTH_OK, strings_join(arena, &names, ", "), NULL}
                       : not_applicable;
}

/* Signs a real commit, whose object goes to the private /tmp. */
static struct diagnosis check_signing(struct arena *arena, struct session *session)
{
    if (!equals(ask_git(arena, &session->view, "config --type=bool commit.gpgSign"), "true"))
        return not_applicable;
    const char *tree = ask_git(arena, &session->view, "hash-object -t tree --no-filters /dev/null");
    const char *command = "git commit -m trial";
    struct verdict verdict;
    struct error error;
    if (gate_judge(arena, &session->gate,
                   &(struct request){.command = command, .command_length = strlen(command)}, &verdict,
                   &error)) {
        verdict.plan.argv =
            strings_split(arena, arena_printf(arena, "git commit-tree -S -m trial %s", tree), " ");
        strings_add(arena, &verdict.plan.assignments, "GIT_OBJECT_DIRECTORY=/tmp");
        if (try_plan(arena, session, &verdict.plan, &error))
            return (struct diagnosis){HEALTH_OK, "a trial commit was signed", NULL};
    }
    return (struct diagnosis){HEALTH_BROKEN,
                              arena_printf(arena, "a trial commit was not signed: %s", error.text),
                              "Check user.signingKey, and unlock the key in its agent for the whole night."};
}

static struct diagnosis check_lfs(struct arena *arena, struct session *session)
{
    if (!*ask_git(arena, &session->view, "ls-files -- :(attr:filter=lfs)"))
        return not_applicable;
    struct error error;
    const char *version =
        try_script(arena, session, "git config filter.lfs.clean >/dev/null && git lfs version", "sh", &error);
    if (version)
        return (struct diagnosis){HEALTH_OK, version, NULL};
    return (struct diagnosis){HEALTH_BROKEN,
                              "the project has files in Git LFS, but git has no such filter inside",
                              "Install git-lfs, and run `git lfs install`."};
}

static struct diagnosis check_caches(struct arena *arena, struct session *session)
{
    struct strings shared = {0};
    VEC_EACH (region, &session->view.regions) {
        if (region->place != PLACE_CACHE || access(region->host, F_OK) != 0)
            continue;
        struct error error;
        if (!try_script(arena, session, "[ \"$(stat -f -c %T \"$0\")\" = overlayfs ]", region->path, &error))
            return (struct diagnosis){
                HEALTH_NOTE,
                arena_printf(arena, "no overlay can be mounted on %s, so commands download their own copies",
                             region->host),
                "Use Linux 5.11 or later, with XDG_STATE_HOME on a local disk."};
        strings_add(arena, &shared, path_from(region->host, session->view.home));
    }
    return shared.count ? (struct diagnosis){HEALTH_OK,
                                             arena_printf(arena, "copy on write: %s",
                                                          strings_join(arena, &shared, ", ")),
                                             NULL}
                        : not_applicable;
}

static struct diagnosis check_variables(struct arena *arena, struct session *session)
{
    const struct view *view = &session->view;
    if (access(path_join(arena, view->workspace, ".envrc"), F_OK) == 0 && !getenv("DIRENV_DIFF"))
        return (struct diagnosis){HEALTH_NOTE, "the project has an .envrc, but direnv has not loaded it",
                                  "Start the agent from a shell in the project, or with `direnv exec .`."};
    if (view->withheld_env.count)
        return (struct diagnosis){
            HEALTH_NOTE,
            arena_printf(arena, "left out, since they look like secrets: %s",
                         strings_join(arena, &view->withheld_env, ", ")),
            "Add those that commands need to env.pass. Their values are then masked in all output."};
    struct strings names = {0};
    VEC_EACH (variable, &view->project_env)
        strings_add(arena, &names, arena_copy(arena, *variable, strcspn(*variable, "=")));
    return names.count
               ? (struct diagnosis){HEALTH_OK,
                                    arena_printf(arena, "passed: %s", strings_join(arena, &names, ", ")),
                                    NULL}
               : not_applicable;
}

const struct project_check project_checks[] = {
    {"interpreters", check_interpreters},
    {"hooks", check_hooks},
    {"signing", check_signing},
    {"lfs", check_lfs},
    {"caches", check_caches},
    {"variables", check_variables},
    {0},
};
