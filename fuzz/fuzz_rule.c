/* Any bytes either load as a rule or fail with a file and line, and a rule that loads can read any argv. */
#include "base/text.h"
#include "rules/load.h"
#include "rules/match.h"

#include <assert.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool any_check(const char *name)
{
    return *name != '\0';
}

static void read_example(struct arena *arena, const struct rule *rule, const char *example)
{
    const struct strings words = strings_split(arena, example, " ");
    struct args args = {0};
    VEC_PUSH(arena, &args, (struct arg){.text = "program"});
    VEC_EACH (word, &words)
        VEC_PUSH(arena, &args, (struct arg){.text = *word});
    struct rule_match standard, strict;
    rule_match(arena, rule, &args, PROFILE_STANDARD, &standard);
    rule_match(arena, rule, &args, PROFILE_STRICT, &strict);
    assert(strict.finding.decision <= standard.finding.decision);
    assert(standard.finding.decision == DECISION_ALLOW || (standard.finding.code && standard.finding.reason));
    VEC_EACH (argument, &standard.parsed.invocation.arguments)
        assert(argument->text ? ends_with(argument->arg->text, argument->text) : argument->role == ROLE_FLAG);
    VEC_EACH (inner, &standard.parsed.inner)
        assert(inner->args.count > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    struct error error;
    struct node document;
    struct rule rule;
    const struct loader loader = {&arena, &error, any_check, true};
    if (!node_parse(&arena, "rule.yaml", 1, (const char *)data, size, &document, &error) ||
        !load_rule(&loader, &document, NULL, &rule)) {
        assert(starts_with(error.text, "rule.yaml:"));
        return 0;
    }
    assert(rule.effect.decides);
    for (size_t i = 0; i < COUNT_OF(rule.examples); i++)
        VEC_EACH (example, &rule.examples[i])
            read_example(&arena, &rule, *example);
    return 0;
}
