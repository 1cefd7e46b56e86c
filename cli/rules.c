/* cli/rules.c: `safesh rules`, with its actions `list` and `test`. */
#include "cli/rules.h"

#include "base/json.h"
#include "base/quote.h"
#include "cli/example_workspace.h"
#include "steps/advice.h"

#include <stdio.h>
#include <string.h>

struct tally {
    size_t rules, examples, wrong;
};

static bool test_example(const struct gate *gate, const struct rule *rule, const char *command,
                         enum decision wanted, struct tally *tally, struct error *error)
{
    ARENA_SCOPED(arena);
    struct verdict verdict;
    if (!advice_judge(&arena, gate, &(struct request){.command = command, .command_length = strlen(command)},
                      &verdict, error))
        return false;
    tally->examples++;
    const struct finding *got = &verdict.finding;
    /* An example that does not even parse is refused, but shows nothing about its rule. */
    if (got->decision == wanted && verdict.plan.cwd)
        return true;
    tally->wrong++;
    printf("%s:%zu: %s\n    wanted %s, got %s (%s): %s\n", quote_visible(&arena, rule->file), rule->line,
           quote_visible(&arena, command), decision_name(wanted), decision_name(got->decision), got->code,
           quote_visible(&arena, got->reason));
    return true;
}

static bool test_rule(const struct gate *gate, const struct rule *rule, struct tally *tally,
                      struct error *error)
{
    tally->rules++;
    for (enum decision wanted = DECISION_DENY; wanted <= DECISION_ALLOW; wanted++)
        VEC_EACH (command, &rule->examples[wanted])
            if (!test_example(gate, rule, *command, wanted, tally, error))
                return false;
    return true;
}

static bool is_repeat(const struct rulebook_entries *entries, const struct rulebook_entry *entry)
{
    for (const struct rulebook_entry *earlier = entries->items; earlier < entry; earlier++)
        if (earlier->rule == entry->rule)
            return true;
    return false;
}

/* In a scratch workspace, so that it works from any folder. */
static bool load_all(struct arena *arena, const struct options *options, struct session *session,
                     struct rulebook_entries *entries, struct error *error)
{
    struct config config;
    return config_load(arena, &options->session.config, &config, error) &&
           example_workspace_open(arena, config.rules_folder, session, error) &&
           rulebook_all(session->gate.rulebook, entries, error);
}

static int rules_test(struct arena *arena, const struct options *options, const struct strings *programs)
{
    struct error error;
    struct session session;
    struct rulebook_entries entries = {0};
    if (!load_all(arena, options, &session, &entries, &error))
        return cli_fail("%s", error.text);
    struct tally tally = {0};
    VEC_EACH (entry, &entries) {
        const bool chosen =
            programs->count ? strings_contain(programs, entry->program) : !is_repeat(&entries, entry);
        if (chosen && !test_rule(&session.gate, entry->rule, &tally, &error))
            return cli_fail("%s", error.text);
    }
    if (tally.rules < programs->count)
        return cli_fail("not all of these have a rule: %s", quote_words(arena, programs));
    printf("%zu of %zu examples right, in %zu rules\n", tally.examples - tally.wrong, tally.examples,
           tally.rules);
    return tally.wrong ? 1 : 0;
}

static void list_rule(const struct rulebook_entry *entry, bool json)
{
    ARENA_SCOPED(arena);
    const struct rule *rule = entry->rule;
    const char *decision = decision_name(rule->effect.decision);
    if (!json) {
        printf("%-24s %-5s  %s:%zu\n", quote_visible(&arena, entry->program), decision,
               quote_visible(&arena, rule->file), rule->line);
        return;
    }
    cJSON *object = json_object(&arena);
    json_add_string(object, "program", entry->program);
    json_add_string(object, "decision", decision);
    json_add_string(object, "reason", rule->effect.reason);
    json_add_string(object, "file", rule->file);
    json_add_count(object, "line", rule->line);
    puts(json_print(&arena, object));
}

static int rules_list(struct arena *arena, const struct options *options, const struct strings *operands)
{
    if (operands->count)
        return cli_fail("`rules list` takes no argument; for one command use `rules explain COMMAND`");
    struct error error;
    struct session session;
    struct rulebook_entries entries = {0};
    if (!load_all(arena, options, &session, &entries, &error))
        return cli_fail("%s", error.text);
    VEC_EACH (entry, &entries)
        list_rule(entry, options->json);
    return 0;
}

static const struct {
    const char *name;
    int (*run)(struct arena *arena, const struct options *options, const struct strings *operands);
} actions[] = {
    {"list", rules_list},
    {"test", rules_test},
    {"explain", rules_explain},
};

int cli_rules(struct arena *arena, const struct options *options)
{
    const struct strings *words = &options->operands;
    for (size_t i = 0; words->count && i < COUNT_OF(actions); i++)
        if (equals(words->items[0], actions[i].name))
            return actions[i].run(arena, options, &(struct strings){words->items + 1, words->count - 1, 0});
    return cli_fail("say `rules list`, `rules test [PROGRAM...]` or `rules explain COMMAND`");
}
