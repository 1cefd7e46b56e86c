#include "gate/commands.h"

#include "config/grant.h"
#include "gate/checks.h"
#include "gate/program.h"
#include "validators/packages/install.h"
#include "validators/packages/source.h"
#include "validators/paths.h"

#include <string.h>

struct walk {
    struct check_context *context;
    struct rulebook *rulebook;
    struct strings assignments; /* The line's and the wrappers'. */
    struct judged_commands *commands;
    struct error *error;
};

static void run_check(const char *name, struct check_context *context, const struct invocation *invocation)
{
    check_function *function = check_named(name);
    if (function)
        function(context, invocation);
    else
        install_check(context, invocation, installer_named(name));
}

static void validate(struct walk *walk, const struct rule_match *match)
{
    struct check_context *context = walk->context;
    const struct invocation *invocation = &match->parsed.invocation;
    if (match->finding.decision < context->finding.decision)
        context->finding = match->finding;
    context->grants |= match->grants;
    paths_check_all(context, invocation);
    VEC_EACH (name, &match->checks)
        if (context->finding.decision != DECISION_DENY)
            run_check(*name, context, invocation);
    VEC_EACH (installer, &match->installers)
        if (context->finding.decision != DECISION_DENY)
            install_check(context, invocation, *installer);
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_ASSIGNMENT)
            strings_add(context->arena, &walk->assignments, argument->text);
}

static bool judge(struct walk *walk, const struct args *args, bool tool, size_t depth)
{
    struct check_context *context = walk->context;
    if (depth > WRAPPER_MAX_DEPTH) {
        check_deny(context, "limit.wrappers", "wrappers nest more than %d deep", WRAPPER_MAX_DEPTH);
        return true;
    }
    struct program program;
    if (!program_identify(context, walk->rulebook, args->items, tool, &program, walk->error))
        return false;
    struct judged judged = {.project_code = program.project_code, .depth = depth};
    rule_match(context->arena, program.rule, args, context->config->profile, &judged.match);
    if (program.project_code)
        judged.match.grants |= GRANT_WORKSPACE;
    validate(walk, &judged.match);
    judged.cwd = context->cwd;
    VEC_PUSH(context->arena, walk->commands, judged);
    VEC_EACH (inner, &judged.match.parsed.inner) {
        context->cwd = judged.cwd;
        if (!judge(walk, &inner->args, inner->tool, depth + 1))
            return false;
    }
    return true;
}

static void check_trusted_command(const struct walk *walk, const struct judged *trusted)
{
    struct check_context *context = walk->context;
    const struct rule_match *match = &trusted->match;
    if (trusted->project_code)
        check_deny(context, "rule.untrusted",
                   "project code never gets .git or credentials: run the system's `%s` directly",
                   match->title);
    VEC_EACH (assignment, &walk->assignments)
        if (!rule_accepts(match, *assignment))
            check_deny(context, "rule.assignment", "%.*s could change what `%s` runs: leave it out",
                       (int)strcspn(*assignment, "="), *assignment, match->title);
    VEC_EACH (arg, match->parsed.args)
        if (arg->unseen && match->grants & GRANT_REMOTE)
            check_deny(context, "rule.untrusted",
                       "`%s` gets credentials only with every argument written out", match->title);
}

/* The whole sandbox shares a trusted grant, so all else in it must be a wrapper that runs nothing of the
 * agent's. What the trusted program itself wraps (`git bisect run`) shares its grant by design, as hooks do.
 */
static void check_trusted_grants(const struct walk *walk)
{
    const struct judged *trusted = NULL, *untrusted = NULL;
    bool within_trusted = false;
    VEC_EACH (command, walk->commands) {
        const struct rule_match *match = &command->match;
        within_trusted = within_trusted && command->depth > trusted->depth;
        if (match->grants & GRANTS_TRUSTED) {
            check_trusted_command(walk, command);
            trusted = command;
            within_trusted = !(match->grants & GRANT_REMOTE);
        } else if (!within_trusted && (match->grants || !match->parsed.inner.count)) {
            untrusted = command;
        }
    }
    if (trusted && untrusted)
        check_deny(walk->context, "rule.untrusted",
                   "`%s` would share what only `%s` is granted: run that directly", untrusted->match.title,
                   trusted->match.title);
}

bool commands_judge(struct check_context *context, struct rulebook *rulebook, const struct args *args,
                    const struct strings *assignments, struct judged_commands *commands, struct error *error)
{
    struct walk walk = {.context = context, .rulebook = rulebook, .commands = commands, .error = error};
    strings_extend(context->arena, &walk.assignments, assignments);
    if (!judge(&walk, args, false, 0))
        return false;
    VEC_EACH (assignment, &walk.assignments)
        install_check_assignment(context, *assignment);
    check_trusted_grants(&walk);
    return true;
}

static bool deletes_recursively(const struct invocation *invocation)
{
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_DELETE)
            return invocation->recursive;
    return false;
}

bool commands_take_turn(const struct judged_commands *commands)
{
    VEC_EACH (command, commands) {
        const struct rule_match *match = &command->match;
        if (match->grants & (GRANT_GIT | GRANT_TURN) || deletes_recursively(&match->parsed.invocation))
            return true;
    }
    return false;
}
