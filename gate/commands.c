#include "gate/commands.h"

#include "gate/checks.h"
#include "gate/program.h"
#include "rules/grant.h"
#include "validators/packages/source.h"
#include "validators/paths.h"

#include <string.h>

struct walk {
    struct inquiry *inquiry;
    struct rulebook *rulebook;
    struct strings assignments; /* The line's and the wrappers'. */
    struct judged_commands *commands;
    struct error *error;
};

static void validate(struct walk *walk, const struct ruling *ruling)
{
    struct inquiry *inquiry = walk->inquiry;
    const struct invocation *invocation = &ruling->reading.invocation;
    if (ruling->finding.decision < inquiry->finding.decision)
        inquiry->finding = ruling->finding;
    inquiry->grants |= ruling->grants;
    paths_check_all(inquiry, invocation);
    VEC_EACH (name, &ruling->checks)
        if (inquiry->finding.decision != DECISION_DENY)
            check_named (*name)(inquiry, invocation);
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_ASSIGNMENT)
            strings_add(inquiry->arena, &walk->assignments, argument->text);
}

static bool judge(struct walk *walk, const struct args *args, bool tool, size_t depth)
{
    struct inquiry *inquiry = walk->inquiry;
    if (depth > WRAPPER_MAX_DEPTH) {
        inquiry_deny(inquiry, "limit.wrappers", "wrappers nest more than %d deep", WRAPPER_MAX_DEPTH);
        return true;
    }
    struct program program;
    if (!program_identify(inquiry, walk->rulebook, args->items, tool, &program, walk->error))
        return false;
    struct judged judged = {.project_code = program.project_code, .depth = depth};
    ruling_make(inquiry->arena, program.rule, args, inquiry->config->profile, &judged.ruling);
    if (program.project_code)
        judged.ruling.grants |= GRANT_WORKSPACE;
    validate(walk, &judged.ruling);
    judged.cwd = inquiry->cwd;
    VEC_PUSH(inquiry->arena, walk->commands, judged);
    VEC_EACH (inner, &judged.ruling.reading.inner) {
        inquiry->cwd = judged.cwd;
        if (!judge(walk, &inner->args, inner->tool, depth + 1))
            return false;
    }
    return true;
}

static void guard_holder(const struct walk *walk, const struct judged *holder)
{
    struct inquiry *inquiry = walk->inquiry;
    const struct ruling *ruling = &holder->ruling;
    if (holder->project_code)
        inquiry_deny(inquiry, "rule.untrusted",
                     "project code never gets .git or credentials: run the system's `%s` directly",
                     ruling->title);
    VEC_EACH (assignment, &walk->assignments)
        if (!ruling_accepts(ruling, *assignment))
            inquiry_deny(inquiry, "rule.assignment", "%.*s could change what `%s` runs: leave it out",
                         (int)strcspn(*assignment, "="), *assignment, ruling->title);
    VEC_EACH (arg, ruling->reading.args)
        if (arg->unseen && ruling->grants & GRANT_REMOTE)
            inquiry_deny(inquiry, "rule.untrusted",
                         "`%s` gets credentials only with every argument written out", ruling->title);
}

/* The whole sandbox shares a trusted grant, so all else in it must be a wrapper that runs nothing of the
 * agent's. What the holder itself wraps (`git bisect run`) shares its grant by design, as hooks do. */
static void guard_trusted_grants(const struct walk *walk)
{
    const struct judged *holder = NULL, *stranger = NULL;
    bool within_holder = false;
    VEC_EACH (command, walk->commands) {
        const struct ruling *ruling = &command->ruling;
        within_holder = within_holder && command->depth > holder->depth;
        if (ruling->grants & GRANTS_TRUSTED) {
            guard_holder(walk, command);
            holder = command;
            within_holder = !(ruling->grants & GRANT_REMOTE);
        } else if (!within_holder && (ruling->grants || !ruling->reading.inner.count)) {
            stranger = command;
        }
    }
    if (holder && stranger)
        inquiry_deny(walk->inquiry, "rule.untrusted",
                     "`%s` would share what only `%s` is granted: run that directly", stranger->ruling.title,
                     holder->ruling.title);
}

bool commands_judge(struct inquiry *inquiry, struct rulebook *rulebook, const struct args *args,
                    const struct strings *assignments, struct judged_commands *commands, struct error *error)
{
    struct walk walk = {.inquiry = inquiry, .rulebook = rulebook, .commands = commands, .error = error};
    strings_extend(inquiry->arena, &walk.assignments, assignments);
    if (!judge(&walk, args, false, 0))
        return false;
    VEC_EACH (assignment, &walk.assignments)
        install_check_assignment(inquiry, *assignment);
    guard_trusted_grants(&walk);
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
        const struct ruling *ruling = &command->ruling;
        if (ruling->grants & (GRANT_GIT | GRANT_TURN) || deletes_recursively(&ruling->reading.invocation))
            return true;
    }
    return false;
}
