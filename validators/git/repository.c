/* Which repository a git command works in. Only the workspace's own gets the workspace's .git, and only one
 * whose settings project code has not chosen gets credentials. */
#include "base/path.h"
#include "base/quote.h"
#include "config/grant.h"
#include "git/provenance.h"
#include "validators/git/checks.h"
#include "validators/paths.h"
#include "view/access.h"
#include "view/gitdir.h"

#include <string.h>
#include <sys/stat.h>

/* A path that cannot be resolved, or that the sandbox lacks, counts as missing, as it does for git. */
static struct resolved look_at(const struct check_context *context, const char *folder, const char *path)
{
    struct resolved found;
    if (check_resolve_in(context, folder, path, LAST_LINK_FOLLOW, &found) &&
        found.region->place != PLACE_OUTSIDE)
        return found;
    return (struct resolved){0};
}

/* The .git of a linked worktree or a submodule is a file that names the real folder. */
static struct resolved follow_git_file(const struct check_context *context, const char *folder,
                                       struct resolved git)
{
    const char *target = S_ISREG(git.mode) ? gitdir_read_pointer(context->arena, git.host) : NULL;
    const struct resolved real = target ? look_at(context, folder, target) : git;
    return real.mode ? real : git;
}

static bool is_bare_repository(const struct check_context *context, const char *folder)
{
    return look_at(context, folder, "HEAD").mode &&
           (look_at(context, folder, "objects").mode || look_at(context, folder, "commondir").mode);
}

/* Searches as git does. The mode is 0 if there is none. */
static struct resolved find_git_folder(const struct check_context *context,
                                       const struct invocation *invocation)
{
    const char *named = NULL;
    VEC_EACH (argument, &invocation->arguments) {
        if (argument->depth > 0)
            break;
        if (argument_is(argument, "--git-dir"))
            named = argument->text;
        if (argument_is(argument, "--bare") && !named)
            named = ".";
    }
    if (named)
        return follow_git_file(context, context->cwd, look_at(context, context->cwd, named));

    for (const char *folder = context->cwd;; folder = path_parent(context->arena, folder)) {
        struct resolved git = look_at(context, folder, ".git");
        if (git.mode)
            return follow_git_file(context, folder, git);
        if (is_bare_repository(context, folder))
            return look_at(context, folder, ".");
        if (equals(folder, "/"))
            return git;
    }
}

static bool is_workspaces_own(struct resolved git)
{
    return S_ISDIR(git.mode) && git.region->place == PLACE_GIT;
}

static bool is_trusted(const struct check_context *context, struct resolved git)
{
    return S_ISDIR(git.mode) && provenance_trusts_settings(context->view, git.path);
}

const char *git_trusted_folder(const struct check_context *context, const struct invocation *invocation)
{
    struct resolved git = find_git_folder(context, invocation);
    return is_trusted(context, git) ? git.host : NULL;
}

/* TRANSPORT::ADDRESS makes git run a program named after the transport. */
static void check_urls(struct check_context *context, const struct invocation *invocation)
{
    VEC_EACH (argument, &invocation->arguments) {
        if (!argument->text || (argument->option && !argument_is(argument, "--repo")))
            continue;
        if (starts_with(argument->text + strcspn(argument->text, ":/[ "), "::"))
            check_deny(context, "rule.git_program", "the URL %s runs a program: use an https or ssh one",
                       quote_word(context->arena, argument->text));
    }
}

static void check_grants(struct check_context *context, const struct invocation *invocation)
{
    struct resolved git = find_git_folder(context, invocation);
    if (!git.mode || is_workspaces_own(git))
        return;
    if ((context->grants & GRANT_REMOTE) && !is_trusted(context, git))
        check_deny(
            context, "rule.git_repository",
            "%s gets no credentials, since it is read-only, lies in /tmp, or has settings that project code "
            "wrote. For newer commits, clone it again",
            quote_word(context->arena, git.path));
    context->grants &= ~(unsigned)GRANT_GIT;
}

/* git's own "not a git repository" would invite a second `git init`. */
static void check_in_sight(struct check_context *context, const struct invocation *invocation)
{
    const char *above = context->view->repository_above;
    if (above && !find_git_folder(context, invocation).mode && !invocation_option(invocation, "--no-index"))
        check_deny(context, "rule.git_repository",
                   "the repository is at %s, above the workspace: %s, or to make it the workspace",
                   quote_word(context->arena, above),
                   access_advice(context->arena, context->config, context->view, ACCESS_READ, above));
}

/* A second -f makes git clean remove nested repositories too. */
static void check_clean(struct check_context *context, const struct invocation *invocation)
{
    size_t forces = 0;
    VEC_EACH (argument, &invocation->arguments)
        forces += argument_is(argument, "--force");
    if (forces > 1 && !invocation_option(invocation, "--dry-run"))
        check_ask(context, "path.nested_repository",
                  "a second -f also deletes nested repositories, with their history. One -f is allowed");
}

/* Like `git init`, a clone may make the workspace's first repository. The listener checks its settings. */
static void grant_first_clone(struct check_context *context, const struct invocation *invocation)
{
    const struct strings operands = invocation_operands(context->arena, invocation);
    if (operands.count != 2 || context->view->git_dir || context->view->repository_above ||
        invocation_option(invocation, "--separate-git-dir"))
        return;
    const struct resolved target = look_at(context, context->cwd, operands.items[1]);
    if (target.mode && equals(target.path, context->view->workspace))
        context->grants |= GRANT_GIT;
}

void git_check(struct check_context *context, const struct invocation *invocation)
{
    const char *subcommand = invocation->subcommands.count ? invocation->subcommands.items[0] : "";
    git_overrides_check(context, invocation);
    if ((context->grants & GRANT_REMOTE) || equals(subcommand, "remote"))
        check_urls(context, invocation);
    if (equals(subcommand, "clean"))
        check_clean(context, invocation);
    if (equals(subcommand, "clone")) {
        grant_first_clone(context, invocation);
        return; /* It reads no repository's settings. */
    }
    if (*subcommand && !equals(subcommand, "init"))
        check_in_sight(context, invocation);
    if (context->grants & GRANTS_TRUSTED)
        check_grants(context, invocation);
}

static bool is_in_workspace(const struct check_context *context, struct resolved place)
{
    return place.region && place.region->place == PLACE_WORKSPACE &&
           path_within(place.path, context->view->workspace);
}

static void check_worktree_place(struct check_context *context, const char *typed, bool must_exist)
{
    struct resolved place = look_at(context, context->cwd, typed);
    /* git also takes a worktree's last name, and would forget a sibling that it cannot see. */
    if (!is_in_workspace(context, place) || (must_exist && !place.mode))
        check_deny(context, "rule.git_worktree",
                   "name a worktree by a path inside the workspace, such as .worktrees/NAME, not %s",
                   quote_word(context->arena, typed));
}

/* The paths are judged here, and last, since the usual advice to use /tmp or a grant is wrong for them. */
void git_worktree_check(struct check_context *context, const struct invocation *invocation)
{
    const bool is_own = is_workspaces_own(find_git_folder(context, invocation));
    const bool adds = strings_contain(&invocation->subcommands, "add");
    size_t seen = 0;
    VEC_EACH (argument, &invocation->arguments) {
        if (argument->option || ++seen > (adds ? 1 : 2))
            continue;
        const bool goes_away = !adds && seen == 1;
        if (is_own)
            check_worktree_place(context, argument->text, goes_away);
        paths_check_as(context, argument, goes_away ? ROLE_MOVE : ROLE_WRITE);
    }
}
