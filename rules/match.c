#include "rules/match.h"

#include "base/text.h"
#include "config/grant.h"

struct judge {
    struct arena *arena;
    struct rule_match *match;
    enum profile profile;
    const struct roles *operand_roles;
    size_t deepest; /* Options that follow more subcommands than this are not the current level's. */
};

static bool matches(const struct judge *judge, struct pattern *pattern, const char *argument)
{
    const enum match match = pattern_match(pattern, argument);
    if (match == MATCH_FAILED)
        finding_raise(judge->arena, &judge->match->finding, DECISION_DENY, "limit.pattern",
                      "an argument is too complex for the rule of `%s`: put it in a file",
                      judge->match->title);
    return match == MATCH_YES;
}

static bool has_option(const struct judge *judge, const struct strings *spellings, struct pattern *value)
{
    VEC_EACH (argument, &judge->match->parsed.invocation.arguments)
        VEC_EACH (spelling, spellings)
            if (argument->depth <= judge->deepest && argument_is(argument, *spelling) &&
                (!value || matches(judge, value, argument->text ? argument->text : "")))
                return true;
    return false;
}

static bool has_operand(const struct judge *judge, const struct strings *operands, struct pattern *pattern)
{
    VEC_EACH (operand, operands)
        if (matches(judge, pattern, *operand))
            return true;
    return false;
}

static bool holds(const struct judge *judge, const struct rule_case *when, const struct strings *operands)
{
    return (!when->counts || operands->count == when->count) &&
           (!when->with.count || has_option(judge, &when->with, when->value)) &&
           !has_option(judge, &when->without, NULL) &&
           (!when->first || (operands->count && matches(judge, when->first, operands->items[0]))) &&
           (!when->operand || has_operand(judge, operands, when->operand));
}

static void decide(const struct judge *judge, const struct effect *effect)
{
    struct rule_match *match = judge->match;
    const char *usual_code = effect->decision == DECISION_ASK ? "rule.ask" : "rule.forbidden";
    if (effect->decides && effect->decision != DECISION_ALLOW)
        finding_raise(judge->arena, &match->finding, effect->decision,
                      effect->code ? effect->code : usual_code, "`%s`: %s", match->title, effect->reason);
    if (effect->decides_strict && judge->profile == PROFILE_STRICT)
        finding_raise(judge->arena, &match->finding, effect->strict, "rule.strict",
                      "`%s`: the strict profile leaves this to the user", match->title);
}

static void grant(const struct judge *judge, const struct effect *effect)
{
    judge->match->grants |= effect->grants;
    if (effect->installs)
        VEC_PUSH(judge->arena, &judge->match->installers, effect->installs);
    VEC_EACH (check, &effect->checks)
        if (!strings_contain(&judge->match->checks, *check))
            strings_add(judge->arena, &judge->match->checks, *check);
}

/* To a parent's cases, the subcommands below it are operands too. */
static struct strings operands_at(struct arena *arena, const struct invocation *invocation, size_t level)
{
    struct strings operands = {0};
    for (size_t i = level; i < invocation->subcommands.count; i++)
        strings_add(arena, &operands, invocation->subcommands.items[i]);
    const struct strings proper = invocation_operands(arena, invocation);
    strings_extend(arena, &operands, &proper);
    return operands;
}

static void apply_level(struct judge *judge, size_t level)
{
    const struct parsed_args *parsed = &judge->match->parsed;
    const struct rule *rule = parsed->levels.items[level];
    const bool innermost = level + 1 == parsed->levels.count;
    const struct strings operands = operands_at(judge->arena, &parsed->invocation, level);
    grant(judge, &rule->effect);
    judge->operand_roles = &rule->effect.operands;
    judge->deepest = rule->syntax & SYNTAX_ORDERED ? level : SIZE_MAX;
    VEC_EACH (when, &rule->cases) {
        if (!holds(judge, when, &operands))
            continue;
        decide(judge, &when->effect);
        grant(judge, &when->effect);
        if (when->effect.operands.count)
            judge->operand_roles = &when->effect.operands;
    }
    if (innermost) /* Last, since a case has the more exact reason. */
        decide(judge, &rule->effect);
}

static bool only_asks_about_itself(const struct invocation *invocation)
{
    const struct argument *only = invocation->arguments.count == 1 ? invocation->arguments.items : NULL;
    return only && only->option &&
           (equals(only->arg->text, "--help") || equals(only->arg->text, "--version"));
}

/* There the sandbox is the boundary, so a rule's refusal matters only for the grammar, or where it guards a
 * grant. */
static bool container_overrules(const struct rule_match *match)
{
    return !starts_with(match->finding.code, "syntax.") && !starts_with(match->finding.code, "package.") &&
           !starts_with(match->finding.code, "limit.") &&
           !(match->grants & (GRANTS_TRUSTED | GRANT_REGISTRY | GRANT_HOOKS));
}

void rule_match(struct arena *arena, const struct rule *rule, const struct args *args, enum profile profile,
                struct rule_match *match)
{
    *match = (struct rule_match){.rule = rule, .finding.decision = DECISION_ALLOW};
    parse_options(arena, rule, args, &match->parsed);
    const struct invocation *invocation = &match->parsed.invocation;
    match->title = invocation->program;
    VEC_EACH (subcommand, &invocation->subcommands)
        match->title = arena_printf(arena, "%s %s", match->title, *subcommand);

    struct judge judge = {
        .arena = arena, .match = match, .profile = profile, .operand_roles = &rule->effect.operands};
    for (size_t level = 0; level < match->parsed.levels.count; level++)
        apply_level(&judge, level);
    parse_operands(arena, judge.operand_roles, &match->parsed);
    /* With any other grant, the sandbox holds whichever subcommand runs. */
    if (match->parsed.doubtful_option && match->grants & GRANT_REMOTE)
        finding_raise(arena, &match->finding, DECISION_DENY, "rule.forbidden",
                      "`%s`: the word after %s may be its value, so put that option after the subcommand",
                      invocation->program, match->parsed.doubtful_option);

    if (match->finding.decision == DECISION_ASK && only_asks_about_itself(invocation)) {
        match->finding = (struct finding){.decision = DECISION_ALLOW};
        match->grants = 0;
        match->checks.count = match->installers.count = 0;
    } else if (match->finding.decision != DECISION_ALLOW && profile == PROFILE_CONTAINER &&
               container_overrules(match)) {
        match->finding = (struct finding){.decision = DECISION_ALLOW};
        match->grants |= GRANT_WORKSPACE;
    }
}

bool rule_accepts(const struct rule_match *match, const char *assignment)
{
    VEC_EACH (rule, &match->parsed.levels)
        VEC_EACH (pattern, &(*rule)->assignments)
            if (pattern_match(*pattern, assignment) == MATCH_YES)
                return true;
    return false;
}
