#include "gate/profile.h"

#include "base/path.h"
#include "gate/node.h"
#include "validators/list_files.h"
#include "validators/strict.h"
#include "view/patterns.h"

#include <sys/stat.h>

/* A build keeps the registries only if the user is asked about it, and otherwise runs on what is cached. */
static void limit_downloads(struct inquiry *inquiry, const struct judged_commands *commands)
{
    bool asked = starts_with(inquiry->finding.code, "package.") || inquiry->wanted.count;
    VEC_EACH (command, commands) {
        const struct ruling *ruling = &command->ruling;
        asked = asked || (ruling->grants & GRANT_REGISTRY && ruling->finding.decision == DECISION_ASK);
        if (ruling->grants & GRANT_REMOTE)
            inquiry_ask(inquiry, "rule.strict",
                        "`%s` reaches another host: the strict profile leaves that to the user",
                        ruling->title);
    }
    if (!asked)
        inquiry->grants &= ~(unsigned)GRANT_REGISTRY;
}

/* The changes that no one path argument shows. */
static void check_indirect_changes(struct inquiry *inquiry, const struct judged *command)
{
    const struct invocation *invocation = &command->ruling.reading.invocation;
    if (strings_contain(&command->ruling.checks, "copy"))
        strict_check_copy(inquiry, command->cwd, invocation);
    if (strings_contain(&command->ruling.checks, "find-delete"))
        strict_check_find(inquiry, command->cwd, invocation);
    VEC_EACH (argument, &invocation->arguments)
        if (argument->arg->unseen && (argument->role == ROLE_WRITE || argument->role == ROLE_MOVE))
            inquiry_ask(
                inquiry, "rule.strict",
                "what `%s` would change cannot be seen, and may be a test or build script: name the files",
                command->ruling.title);
}

/* A rule grants the workspace outright to a program whose writes its arguments do not tell. */
static bool runs_project_code(const struct inquiry *inquiry, const struct judged_commands *commands)
{
    if (inquiry->grants & GRANTS_TRUSTED)
        return false;
    VEC_EACH (command, commands)
        if (command->project_code || (command->ruling.grants & GRANT_WORKSPACE &&
                                      !equals(command->ruling.reading.invocation.program, "git")))
            return true;
    return false;
}

static void add_resolved(const struct inquiry *inquiry, const char *cwd, const char *path,
                         struct strings *paths)
{
    struct resolved at;
    if (inquiry_resolve_in(inquiry, cwd, path, LAST_LINK_FOLLOW, &at) && S_ISREG(at.mode) &&
        path_within(at.path, inquiry->view->workspace) && !strings_contain(paths, at.path))
        strings_add(inquiry->arena, paths, at.path);
}

/* A secret among these has made the request an ask, so it runs only once the user agrees to show it. */
static struct strings read_by_name(const struct inquiry *inquiry, const struct judged_commands *commands,
                                   const struct plan *plan)
{
    struct strings paths = {0};
    if (inquiry->finding.decision != DECISION_ASK)
        return paths;
    VEC_EACH (command, commands)
        VEC_EACH (argument, &command->ruling.reading.invocation.arguments)
            if (argument->text && (argument->role == ROLE_READ || argument->role == ROLE_ANY))
                add_resolved(inquiry, command->cwd, argument->text, &paths);
    VEC_EACH (redirection, &plan->redirections)
        if (redirection->kind == REDIRECT_READ)
            add_resolved(inquiry, plan->cwd, redirection->text, &paths);
    return paths;
}

/* Those of `paths` that git tracks: none if it cannot tell. It reads the index, and walks no folder. */
static struct strings tracked_among(const struct inquiry *inquiry, const struct strings *paths)
{
    struct arena *arena = inquiry->arena;
    struct strings tracked = {0}, query = strings_split(arena, "--literal-pathspecs ls-files -z --", " ");
    strings_extend(arena, &query, paths);
    const struct strings names = paths->count ? inquiry_tracked(inquiry, &query) : (struct strings){0};
    VEC_EACH (name, &names)
        strings_add(arena, &tracked, path_join(arena, inquiry->view->workspace, *name));
    return tracked;
}

static void hide_secrets(const struct inquiry *inquiry, const struct tree *tree, const struct strings *shown,
                         struct plan *plan)
{
    struct strings secrets = {0};
    VEC_EACH (file, &tree->files) {
        const char *path = path_join(inquiry->arena, inquiry->view->workspace, *file);
        if (patterns_match(&inquiry->config->paths.secret, path))
            add_resolved(inquiry, "/", path, &secrets);
    }
    const struct strings tracked = tracked_among(inquiry, &secrets);
    VEC_EACH (secret, &secrets)
        if (!strings_contain(&tracked, *secret) && !strings_contain(shown, *secret))
            strings_add(inquiry->arena, &plan->hidden, *secret);
}

static void hide_repositories(const struct inquiry *inquiry, const struct tree *tree, struct plan *plan)
{
    const struct view *view = inquiry->view;
    VEC_EACH (repository, &tree->repositories)
        strings_add(inquiry->arena, &plan->hidden, path_join(inquiry->arena, view->workspace, *repository));
    if (view->git_dir && !strings_contain(&plan->hidden, view->git_common_dir))
        strings_add(inquiry->arena, &plan->hidden, view->git_common_dir);
}

static void confine_strictly(struct inquiry *inquiry, const struct judged_commands *commands,
                             struct plan *plan)
{
    limit_downloads(inquiry, commands);
    VEC_EACH (command, commands)
        check_indirect_changes(inquiry, command);
    if (!runs_project_code(inquiry, commands))
        return;
    const struct tree tree = tree_list(inquiry, inquiry->view->workspace);
    const struct strings shown = read_by_name(inquiry, commands, plan);
    hide_repositories(inquiry, &tree, plan);
    hide_secrets(inquiry, &tree, &shown, plan);
}

void profile_confine(struct inquiry *inquiry, const struct judged_commands *commands, struct plan *plan)
{
    if (inquiry->finding.decision == DECISION_DENY)
        return;
    const bool strict = inquiry->config->profile == PROFILE_STRICT;
    if (strict)
        confine_strictly(inquiry, commands, plan);
    if (strict || inquiry->config->node.permission)
        node_confine(inquiry, commands, plan);
}
