/* The settings that git may be given. Most others name a program to run or move a push's target. */
#include "base/quote.h"
#include "config/grant.h"
#include "validators/git/checks.h"
#include "validators/paths.h"

#include <fnmatch.h>
#include <string.h>

/* fnmatch patterns for NAME, or for NAME=VALUE where only some values are harmless. */
static const char lasting_settings[] =
    "user.name user.email author.* committer.* advice.* color.* column.* i18n.* log.* grep.* status.* "
    "init.defaultBranch core.abbrev core.autocrlf core.eol core.safecrlf core.fileMode core.ignoreCase "
    "core.quotePath core.longPaths core.whitespace core.commentChar core.precomposeUnicode "
    "core.sparseCheckout core.sparseCheckoutCone apply.whitespace blame.ignoreRevsFile blame.date "
    "branch.sort branch.autoSetupMerge branch.autoSetupRebase branch.*.description branch.*.rebase tag.sort "
    "commit.cleanup commit.verbose commit.template format.pretty pretty.* diff.algorithm diff.context "
    "diff.renames diff.renameLimit diff.noprefix diff.mnemonicPrefix diff.colorMoved diff.submodule "
    "diff.ignoreSubmodules merge.ff merge.conflictStyle merge.renames merge.renameLimit merge.autoStash "
    "merge.directoryRenames pull.ff pull.rebase rebase.autoSquash rebase.autoStash rebase.updateRefs "
    "rerere.enabled rerere.autoUpdate fetch.prune push.autoSetupRemote http.postBuffer http.version "
    "blame.showEmail blame.showRoot blame.coloring blame.markIgnoredLines checkout.defaultRemote "
    "checkout.guess "
    "commit.status diff.colorMovedWS diff.indentHeuristic diff.interHunkContext diff.relative "
    "diff.wordRegex diff.wsErrorHighlight merge.log merge.renormalize merge.stat merge.verbosity "
    "rebase.abbreviateCommands rebase.forkPoint rebase.instructionFormat rebase.missingCommitsCheck "
    "rebase.stat stash.show* versionsort.suffix http.lowSpeedLimit http.lowSpeedTime";

/* Fine for one command, but the user would not want to find them in their repository. */
static const char passing_settings[] =
    "commit.gpgSign tag.gpgSign gc.auto=0 maintenance.auto=false protocol.version safe.directory "
    "core.fsmonitor=false core.fsmonitor= core.untrackedCache core.preloadIndex core.symlinks "
    "core.pager=cat core.pager= pager.*=false pager.*=cat diff.external= credential.helper= "
    "core.editor=true core.editor=: core.editor=cat sequence.editor=true sequence.editor=: "
    "sequence.editor=cat submodule.recurse=false fetch.recurseSubmodules=false diff.orderFile index.version";

/* With no terminal, only a program can edit the list of commits. It can do no more than --exec. */
static const char rebase_settings[] = "sequence.editor core.editor";

static bool is_listed(struct arena *arena, const char *list, const char *name, const char *value)
{
    struct strings patterns = strings_split(arena, list, " ");
    VEC_EACH (entry, &patterns) {
        const char *only = strchrnul(*entry, '=');
        const char *pattern = arena_copy(arena, *entry, (size_t)(only - *entry));
        if (fnmatch(pattern, name, FNM_CASEFOLD) == 0 && (!*only || equals(only, value)))
            return true;
    }
    return false;
}

void git_overrides_check(struct check_context *context, const struct invocation *invocation)
{
    struct arena *arena = context->arena;
    const bool rebases = invocation->subcommands.count && equals(invocation->subcommands.items[0], "rebase");
    VEC_EACH (argument, &invocation->arguments) {
        if (argument->depth > 0 || !argument_is(argument, "-c") || !argument->text)
            continue;
        const char *value = strchrnul(argument->text, '=');
        const char *name = arena_copy(arena, argument->text, (size_t)(value - argument->text));
        if (!is_listed(arena, lasting_settings, name, value) &&
            !is_listed(arena, passing_settings, name, value) &&
            !(rebases && is_listed(arena, rebase_settings, name, value)))
            check_deny(context, "rule.git_config",
                       "-c %s is not among the settings known to be harmless: run git without it",
                       quote_word(arena, argument->text));
    }
}

/* The rule calls this only for the forms that write. */
void git_config_check(struct check_context *context, const struct invocation *invocation)
{
    struct arena *arena = context->arena;
    if (invocation_option(invocation, "--global") || invocation_option(invocation, "--system")) {
        check_deny(context, "rule.git_config",
                   "settings outside this repository are the user's: leave out --global and --system");
    } else if (invocation_option(invocation, "--file")) {
        context->grants &= ~(unsigned)GRANT_GIT; /* So it is a file like any other. */
        paths_check_as(context, invocation_option(invocation, "--file"), ROLE_WRITE);
    } else {
        struct strings operands = invocation_operands(arena, invocation);
        size_t at = operands.count > 1 && !strchr(operands.items[0], '.'); /* After `set` or `unset`. */
        const char *name = operands.count ? operands.items[at] : "";
        if (!is_listed(arena, lasting_settings, name, ""))
            check_deny(context, "rule.git_config",
                       "the user's own git reads this file later, and %s is not among the settings known "
                       "to be harmless: use a command's own option, or leave it to the user",
                       quote_word(arena, name));
    }
}
