/* The settings that git may be given. Most others name a program to run or move a push's target. */
#include "base/quote.h"
#include "config/grant.h"
#include "data/git.h"
#include "git/state.h"
#include "validators/git/checks.h"
#include "validators/paths.h"

#include <string.h>
#include <sys/stat.h>

void git_overrides_check(struct check_context *context, const struct invocation *invocation)
{
    struct arena *arena = context->arena;
    const bool rebases = invocation->subcommands.count && equals(invocation->subcommands.items[0], "rebase");
    VEC_EACH (argument, &invocation->arguments) {
        if (argument->depth > 0 || !argument_is(argument, "-c") || !argument->text)
            continue;
        const char *value = strchrnul(argument->text, '=');
        const char *name = arena_copy(arena, argument->text, (size_t)(value - argument->text));
        value = *value ? value + 1 : NULL;
        if (!git_setting_among(name, value,
                               DATA_HARMLESS " " DATA_FOR_ONE_REPOSITORY " " DATA_FOR_ONE_COMMAND) &&
            !(rebases && git_setting_among(name, value, DATA_FOR_A_REBASE)))
            check_deny(context, "rule.git_config",
                       "-c %s is not among the settings known to be harmless: run git without it",
                       quote_word(arena, argument->text));
    }
}

/* Any other core.hooksPath would only turn the user's hooks off. */
static bool is_project_folder(const struct check_context *context, const char *path)
{
    struct resolved at;
    return check_resolve(context, path, LAST_LINK_FOLLOW, &at) && S_ISDIR(at.mode) &&
           at.region->place == PLACE_WORKSPACE;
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
        if (git_setting_among(name, NULL, "core.hooksPath") && operands.count == at + 2 &&
            is_project_folder(context, operands.items[at + 1])) {
            context->grants |= GRANT_HOOKS;
            check_ask(context, "rule.git_config",
                      "the user's own git will run the hooks in that folder, outside the sandbox");
        } else if (!git_setting_among(name, NULL, DATA_HARMLESS " " DATA_FOR_ONE_REPOSITORY)) {
            check_deny(context, "rule.git_config",
                       "the user's own git reads this file later, and %s is not among the settings known "
                       "to be harmless: use a command's own option, or leave it to the user",
                       quote_word(arena, name));
        }
    }
}
