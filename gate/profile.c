/* gate/profile.c: what a profile adds to a command after its rules. */
#include "gate/stages.h"

#include "base/path.h"
#include "secrets/file.h"
#include "validators/list_files.h"
#include "validators/strict.h"

#include <sys/stat.h>

/* A build keeps the registries only if the user is asked about it, and otherwise runs on what is cached. */
static void limit_downloads(struct check_context *context, const struct judged_commands *commands)
{
    bool asked = starts_with(context->finding.code, "package.") || context->package_refs.count;
    VEC_EACH (command, commands) {
        const struct rule_match *match = &command->match;
        asked = asked || (match->grants & GRANT_REGISTRY && match->finding.decision == DECISION_ASK);
        if (match->grants & GRANT_REMOTE)
            check_ask(context, "rule.strict",
                      "`%s` reaches another host: the strict profile leaves that to the user", match->title);
    }
    if (!asked)
        context->grants &= ~(unsigned)GRANT_REGISTRY;
}

/* The changes that no one path argument shows. */
static void check_indirect_changes(struct check_context *context, const struct judged *command)
{
    const struct invocation *invocation = &command->match.parsed.invocation;
    if (strings_contain(&command->match.checks, "copy"))
        strict_check_copy(context, command->cwd, invocation);
    if (strings_contain(&command->match.checks, "find-delete"))
        strict_check_find(context, command->cwd, invocation);
    VEC_EACH (argument, &invocation->arguments)
        if (argument->arg->unseen && (argument->role == ROLE_WRITE || argument->role == ROLE_MOVE))
            check_ask(
                context, "rule.strict",
                "what `%s` would change cannot be seen, and may be a test or build script: name the files",
                command->match.title);
}

/* A rule grants the workspace outright to a program whose writes its arguments do not tell. */
static bool runs_project_code(const struct check_context *context, const struct judged_commands *commands)
{
    if (context->grants & GRANTS_TRUSTED)
        return false;
    VEC_EACH (command, commands)
        if (command->project_code || (command->match.grants & GRANT_WORKSPACE &&
                                      !equals(command->match.parsed.invocation.program, "git")))
            return true;
    return false;
}

static void add_resolved(const struct check_context *context, const char *cwd, const char *path,
                         struct strings *paths)
{
    struct resolved at;
    if (check_resolve_in(context, cwd, path, LAST_LINK_FOLLOW, &at) && S_ISREG(at.mode) &&
        path_within(at.path, context->view->workspace) && !strings_contain(paths, at.path))
        strings_add(context->arena, paths, at.path);
}

/* A secret among these has made the request an ask, so it runs only once the user agrees to show it. */
static struct strings read_by_name(const struct check_context *context,
                                   const struct judged_commands *commands, const struct plan *plan)
{
    struct strings paths = {0};
    if (context->finding.decision != DECISION_ASK)
        return paths;
    VEC_EACH (command, commands)
        VEC_EACH (argument, &command->match.parsed.invocation.arguments)
            if (argument->text && (argument->role == ROLE_READ || argument->role == ROLE_ANY))
                add_resolved(context, command->cwd, argument->text, &paths);
    VEC_EACH (redirection, &plan->redirections)
        if (redirection->kind == REDIRECT_READ)
            add_resolved(context, plan->cwd, redirection->text, &paths);
    return paths;
}

/* Those of `paths` that git tracks: none if it cannot tell. It reads the index, and walks no folder. */
static struct strings tracked_among(const struct check_context *context, const struct strings *paths)
{
    struct arena *arena = context->arena;
    struct strings tracked = {0}, query = strings_split(arena, "--literal-pathspecs ls-files -z --", " ");
    strings_extend(arena, &query, paths);
    const struct strings names = paths->count ? check_tracked(context, &query) : (struct strings){0};
    VEC_EACH (name, &names)
        strings_add(arena, &tracked, path_join(arena, context->view->workspace, *name));
    return tracked;
}

static void hide_secrets(const struct check_context *context, const struct tree *tree,
                         const struct strings *shown, struct plan *plan)
{
    struct strings secrets = {0};
    VEC_EACH (file, &tree->files) {
        const char *path = path_join(context->arena, context->view->workspace, *file);
        if (file_is_secret(context->config, path, path))
            add_resolved(context, "/", path, &secrets);
    }
    const struct strings tracked = tracked_among(context, &secrets);
    VEC_EACH (secret, &secrets)
        if (!strings_contain(&tracked, *secret) && !strings_contain(shown, *secret))
            strings_add(context->arena, &plan->hidden, *secret);
}

static void hide_repositories(const struct check_context *context, const struct tree *tree, struct plan *plan)
{
    const struct view *view = context->view;
    VEC_EACH (repository, &tree->repositories)
        strings_add(context->arena, &plan->hidden, path_join(context->arena, view->workspace, *repository));
    if (view->git_dir && !strings_contain(&plan->hidden, view->git_common_dir))
        strings_add(context->arena, &plan->hidden, view->git_common_dir);
}

static void confine_strictly(struct check_context *context, const struct judged_commands *commands,
                             struct plan *plan)
{
    limit_downloads(context, commands);
    VEC_EACH (command, commands)
        check_indirect_changes(context, command);
    if (!runs_project_code(context, commands))
        return;
    const struct tree tree = list_files(context, context->view->workspace);
    const struct strings shown = read_by_name(context, commands, plan);
    hide_repositories(context, &tree, plan);
    hide_secrets(context, &tree, &shown, plan);
}

void profile_confine(struct check_context *context, const struct judged_commands *commands, struct plan *plan)
{
    if (context->finding.decision == DECISION_DENY)
        return;
    const bool strict = context->config->profile == PROFILE_STRICT;
    if (strict)
        confine_strictly(context, commands, plan);
    if (strict || context->config->node.permission)
        node_confine(context, commands, plan);
}
