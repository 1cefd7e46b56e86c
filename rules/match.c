#include "rules/match.h"

#include "base/text.h"
#include "rules/grant.h"

struct judge {
    struct arena *arena;
    struct ruling *ruling;
    enum profile profile;
    const struct roles *operand_roles;
    size_t deepest; /* Options that follow more subcommands than this are not the current level's. */
};

static bool matches(const struct judge *judge, struct pattern *pattern, const char *argument)
{
    const enum match match = pattern_match(pattern, argument);
    if (match == MATCH_FAILED)
        finding_raise(judge->arena, &judge->ruling->finding, DECISION_DENY, "limit.pattern",
                      "an argument is too complex for the rule of `%s`: put it in a file",
                      judge->ruling->title);
    return match == MATCH_YES;
}

static bool has_option(const struct judge *judge, const struct strings *spellings, struct pattern *value)
{
    VEC_EACH (argument, &judge->ruling->reading.invocation.arguments)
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
    struct ruling *ruling = judge->ruling;
    const char *usual_code = effect->decision == DECISION_ASK ? "rule.ask" : "rule.forbidden";
    if (effect->decides && effect->decision != DECISION_ALLOW)
        finding_raise(judge->arena, &ruling->finding, effect->decision,
                      effect->code ? effect->code : usual_code, "`%s`: %s", ruling->title, effect->reason);
    if (effect->decides_strict && judge->profile == PROFILE_STRICT)
        finding_raise(judge->arena, &ruling->finding, effect->strict, "rule.strict",
                      "`%s`: the strict profile leaves this to the user", ruling->title);
}

static void grant(const struct judge *judge, const struct effect *effect)
{
    judge->ruling->grants |= effect->grants;
    VEC_EACH (check, &effect->checks)
        if (!strings_contain(&judge->ruling->checks, *check))
            strings_add(judge->arena, &judge->ruling->checks, *check);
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
    const struct reading *reading = &judge->ruling->reading;
    const struct rule *rule = reading->levels.items[level];
    const bool innermost = level + 1 == reading->levels.count;
    const struct strings operands = operands_at(judge->arena, &reading->invocation, level);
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
static bool container_overrules(const struct ruling *ruling)
{
    return !starts_with(ruling->finding.code, "syntax.") && !starts_with(ruling->finding.code, "package.") &&
           !starts_with(ruling->finding.code, "limit.") &&
           !(ruling->grants & (GRANTS_TRUSTED | GRANT_REGISTRY));
}

void ruling_make(struct arena *arena, const struct rule *rule, const struct args *args, enum profile profile,
                 struct ruling *ruling)
{
    *ruling = (struct ruling){.rule = rule, .finding.decision = DECISION_ALLOW};
    scan_options(arena, rule, args, &ruling->reading);
    const struct invocation *invocation = &ruling->reading.invocation;
    ruling->title = invocation->program;
    VEC_EACH (subcommand, &invocation->subcommands)
        ruling->title = arena_printf(arena, "%s %s", ruling->title, *subcommand);

    struct judge judge = {
        .arena = arena, .ruling = ruling, .profile = profile, .operand_roles = &rule->effect.operands};
    for (size_t level = 0; level < ruling->reading.levels.count; level++)
        apply_level(&judge, level);
    scan_operands(arena, judge.operand_roles, &ruling->reading);

    if (ruling->finding.decision == DECISION_ASK && only_asks_about_itself(invocation)) {
        ruling->finding = (struct finding){.decision = DECISION_ALLOW};
        ruling->grants = 0;
        ruling->checks.count = 0;
    } else if (ruling->finding.decision != DECISION_ALLOW && profile == PROFILE_CONTAINER &&
               container_overrules(ruling)) {
        ruling->finding = (struct finding){.decision = DECISION_ALLOW};
        ruling->grants |= GRANT_WORKSPACE;
    }
}

bool ruling_accepts(const struct ruling *ruling, const char *assignment)
{
    VEC_EACH (rule, &ruling->reading.levels)
        VEC_EACH (pattern, &(*rule)->assignments)
            if (pattern_match(*pattern, assignment) == MATCH_YES)
                return true;
    return false;
}
