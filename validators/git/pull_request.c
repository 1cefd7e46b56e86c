/* gh may open a pull request from the agent's own branch, in the repository that the branch is in, and edit
 * and comment on that. Anything else is the user's to approve. */
#include "git/provenance.h"
#include "git/state.h"
#include "validators/git/checks.h"

#include <string.h>

/* gh goes by a branch's upstream, which may have another name. */
static bool is_own_branch(const struct check_context *context, const struct git_state *git,
                          const char *folder, const char *branch, bool by_upstream)
{
    const char *remote = git_base_remote(git), *ref = arena_printf(context->arena, GIT_BRANCHES "%s", branch);
    const char *upstream = by_upstream ? git_value(git, "branch", branch, "merge") : NULL;
    const char *commit =
        git_tracked_commit(context->arena, git_asker_of(context), context->view, folder, remote, ref);
    /* A single-branch clone tracks no other. */
    if (!commit)
        commit = git_commit_of(context->arena, git_asker_of(context), context->view, folder, ref);
    return commit && provenance_owns_branch(context->view, git_push_url(git, remote), ref, commit) &&
           (!upstream || equals(upstream, ref) || !starts_with(upstream, GIT_BRANCHES) ||
            strings_contain(&context->config->protected_branches, upstream + strlen(GIT_BRANCHES)) ||
            is_own_branch(context, git, folder, upstream + strlen(GIT_BRANCHES), false));
}

static bool is_own(const struct check_context *context, const struct invocation *invocation)
{
    const char *folder = git_trusted_folder(context, invocation);
    struct git_state git = {.arena = context->arena};
    if (!folder || !git_state_read_settings(&git, git_asker_of(context), context->view, folder))
        return false;
    const char *remote = git_base_remote(&git), *url = git_push_url(&git, remote);
    const char *resolved = git_value(&git, "remote", remote, "gh-resolved");
    const struct argument *repo = invocation_option(invocation, "--repo"),
                          *head = invocation_option(invocation, "--head");
    const char *base = repo ? repo->text : resolved && !equals(resolved, "base") ? resolved : NULL;
    if (base && !git_url_is_repository(context->arena, url, base))
        return false;
    const struct strings operands = invocation_operands(context->arena, invocation);
    if (strings_contain(&invocation->subcommands, "create")) {
        if (head)
            return head->text && is_own_branch(context, &git, folder, head->text, false);
    } else if (operands.count) {
        const char *name = operands.items[0] + (operands.items[0][0] == '#');
        const bool is_number = !name[strspn(name, "0123456789")];
        return operands.count == 1 && (provenance_opened_pull_request(context->view, url, name) ||
                                       (!is_number && is_own_branch(context, &git, folder, name, false)));
    }
    git_state_read_branch(&git, git_asker_of(context), context->view, folder);
    return git.branch && is_own_branch(context, &git, folder, git.branch, true);
}

void git_pull_request_check(struct check_context *context, const struct invocation *invocation)
{
    if (!invocation_option(invocation, "--help") && !is_own(context, invocation))
        check_ask(
            context, "rule.ask",
            "this changes something on GitHub, which undo cannot take back. It needs no approval for a "
            "branch that the agent first pushed to this repository, and that nobody else has pushed to");
}
