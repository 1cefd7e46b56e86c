#include "exec/sandbox/environment.h"

#include "data/environment.h"
#include "exec/sandbox/gitconfig.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static const char *const carried_over[] = DATA_PASSED_VARIABLES;
static const char *const unattended[] = DATA_UNATTENDED_VARIABLES;
static const struct {
    unsigned grants;
    const char *key, *value;
} forced_on_git[] = DATA_FORCED_GIT_SETTINGS;

static bool matches_any(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

static void carry_over(struct arena *arena, struct strings *variables, const char *const *patterns,
                       size_t count)
{
    for (char **variable = environ; count > 0 && *variable; variable++)
        if (matches_any(arena_copy(arena, *variable, strcspn(*variable, "=")), patterns, count))
            strings_add(arena, variables, *variable);
}

/* An empty or relative entry starts at the current folder. */
static bool loads_project_code(struct arena *arena, const struct view *view, const char *variable)
{
    if (!starts_with(variable, "LD_"))
        return false;
    for (const char *entry = strchr(variable, '='); *entry; entry = strchrnul(entry + 1, ':'))
        if (entry[1] != '/' ||
            view_writer(view, arena_copy(arena, entry + 1, strcspn(entry + 1, ":"))) != WRITER_NONE)
            return true;
    return false;
}

/* git's hooks need them too. But they must not choose git's own libraries, nor steer what has credentials. */
static void add_project_variables(struct arena *arena, struct strings *variables,
                                  const struct execution *execution)
{
    const struct plan *plan = execution->plan;
    const bool is_trusted = plan->sealed || plan->git.program;
    VEC_EACH (variable, &execution->view->project_env)
        if (!(plan->grants & GRANT_REMOTE) &&
            !(is_trusted && loads_project_code(arena, execution->view, *variable)))
            strings_add(arena, variables, *variable);
}

static void add_places(struct arena *arena, struct strings *variables, const struct execution *execution)
{
    const bool sealed = execution->plan->sealed;
    struct strings path = {0};
    if (!sealed && execution->plan->git.program)
        strings_add(arena, &path, GITCONFIG_PROGRAMS);
    if (!sealed)
        strings_extend(arena, &path, &execution->view->project_path);
    strings_extend(arena, &path, &execution->view->trusted_path);
    strings_add(arena, variables, arena_printf(arena, "PATH=%s", strings_join(arena, &path, ":")));
    strings_add(arena, variables, arena_printf(arena, "PWD=%s", execution->plan->cwd));
    strings_add(arena, variables, sealed ? "HOME=" GITCONFIG_FOLDER : "HOME=" VIEW_PRIVATE_HOME);
    if (sealed) {
        strings_add(arena, variables, "XDG_CONFIG_HOME=" GITCONFIG_FOLDER);
        /* Hooks need somewhere to keep what they build. */
        strings_add(arena, variables, "XDG_CACHE_HOME=" VIEW_PRIVATE_HOME "/.cache");
    }
}

static void add_git_settings(struct arena *arena, struct strings *variables, const struct plan *plan)
{
    /* Project code has the user's settings one level down, which leaves `git config --global` to it. */
    const bool is_project_code = !plan->sealed && !plan->git.program && (plan->grants & GRANT_WORKSPACE);
    strings_add(arena, variables,
                is_project_code ? "GIT_CONFIG_SYSTEM=" GITCONFIG_FILE : "GIT_CONFIG_GLOBAL=" GITCONFIG_FILE);
    /* In a nested repository git has no grant of its own. */
    const unsigned grants =
        plan->grants | (plan->git.program && (plan->grants & GRANT_WORKSPACE) ? GRANT_GIT : 0);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(forced_on_git); i++) {
        if (!(grants & forced_on_git[i].grants))
            continue;
        strings_add(arena, variables,
                    arena_printf(arena, "GIT_CONFIG_KEY_%zu=%s", count, forced_on_git[i].key));
        strings_add(arena, variables,
                    arena_printf(arena, "GIT_CONFIG_VALUE_%zu=%s", count++, forced_on_git[i].value));
    }
    if (count == 0)
        return;
    strings_add(arena, variables, arena_printf(arena, "GIT_CONFIG_COUNT=%zu", count));
}

struct strings environment_build(struct arena *arena, const struct execution *execution,
                                 const struct strings *network)
{
    const struct strings *passed = &execution->config->env_pass;
    struct strings variables = {0};
    for (size_t i = 0; i < COUNT_OF(unattended); i++)
        strings_add(arena, &variables, unattended[i]);
    /* Root's tar restores owners, which fails without capabilities. */
    if (geteuid() == 0)
        strings_add(arena, &variables, "TAR_OPTIONS=--no-same-owner");
    carry_over(arena, &variables, carried_over, COUNT_OF(carried_over));
    strings_extend(arena, &variables, &execution->view->toolchain_env);
    add_project_variables(arena, &variables, execution);
    carry_over(arena, &variables, passed->items, passed->count);
    add_places(arena, &variables, execution);
    add_git_settings(arena, &variables, execution->plan);
    strings_extend(arena, &variables, network);
    strings_extend(arena, &variables, &execution->plan->assignments);
    return variables;
}
