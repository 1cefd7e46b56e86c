/* cli/rules.c: `safesh rules list`, `test` and `explain`. */
#include "base/json.h"
#include "base/quote.h"
#include "cli/cli.h"
#include "cli/example_workspace.h"
#include "run/approval.h"
#include "run/output/json.h"
#include "run/output/plan_text.h"
#include "steps/advice.h"

#include <stdio.h>
#include <string.h>

struct tally {
    size_t rules, examples, wrong;
};

static bool test_example(const struct gate *gate, const struct rule *rule, const char *command,
                         enum decision expected, struct tally *tally, struct error *error)
{
    ARENA_SCOPED(arena);
    struct verdict verdict;
    if (!advice_judge(&arena, gate, &(struct request){.command = command, .command_length = strlen(command)},
                      &verdict, error))
        return false;
    tally->examples++;
    const struct finding *got = &verdict.finding;
    /* An example that does not even parse is refused, but shows nothing about its rule. */
    if (got->decision == expected && verdict.plan.cwd)
        return true;
    tally->wrong++;
    printf("%s:%zu: %s\n    wanted %s, got %s (%s): %s\n", quote_visible(&arena, rule->file), rule->line,
           quote_visible(&arena, command), decision_name(expected), decision_name(got->decision), got->code,
           quote_visible(&arena, got->reason));
    return true;
}

static bool test_rule(const struct gate *gate, const struct rule *rule, struct tally *tally,
                      struct error *error)
{
    tally->rules++;
    for (enum decision expected = DECISION_DENY; expected <= DECISION_ALLOW; expected++)
        VEC_EACH (command, &rule->examples[expected])
            if (!test_example(gate, rule, *command, expected, tally, error))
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

static struct strings names_of_grants(struct arena *arena, unsigned grants)
{
    struct strings names = {0};
    for (unsigned bit = 0; grant_names[bit]; bit++)
        if (grants & 1U << bit)
            strings_add(arena, &names, grant_names[bit]);
    return names;
}

static const char *origin(struct arena *arena, const struct judged *command)
{
    const struct rule *rule = command->match.rule;
    if (rule->file)
        return arena_printf(arena, "%s:%zu", rule->file, rule->line);
    return command->project_code ? "project code" : "no rule";
}

static void add_command(struct arena *arena, cJSON *commands, const struct judged *command)
{
    const struct rule_match *match = &command->match;
    const struct strings grants = names_of_grants(arena, match->grants);
    cJSON *object = json_append_object(commands);
    json_add_string(object, "program", match->title);
    json_add_count(object, "depth", command->depth);
    json_add_string(object, "file", match->rule->file);
    if (match->rule->file)
        json_add_count(object, "line", match->rule->line);
    cJSON_AddBoolToObject(object, "project_code", command->project_code);
    json_add_strings(object, "grants", &grants);
    json_add_strings(object, "checks", &match->checks);
    cJSON *arguments = cJSON_AddArrayToObject(object, "arguments");
    VEC_EACH (argument, &match->parsed.invocation.arguments) {
        cJSON *item = json_append_object(arguments);
        json_add_string(item, "option", argument->option ? argument->option->items[0] : NULL);
        json_add_string(item, "text", argument->text);
        json_add_string(item, "role", role_names[argument->role]);
    }
}

static void print_json(struct arena *arena, const struct verdict *verdict)
{
    cJSON *object = verdict_to_json(arena, verdict);
    const struct strings grants = names_of_grants(arena, verdict->plan.grants);
    json_add_strings(object, "grants", &grants);
    cJSON *commands = cJSON_AddArrayToObject(object, "commands");
    VEC_EACH (command, &verdict->commands)
        add_command(arena, commands, command);
    puts(json_print(arena, object));
}

static const char *spell_argument(struct arena *arena, const struct argument *argument)
{
    struct strings words = {0};
    if (argument->option)
        strings_add(arena, &words, quote_word(arena, argument->option->items[0]));
    if (argument->text)
        strings_add(arena, &words, quote_word(arena, argument->text));
    return strings_join(arena, &words, " ");
}

static void print_command(struct arena *arena, const struct judged *command)
{
    const struct rule_match *match = &command->match;
    const int indent = 2 * (int)command->depth;
    printf("%*s%s  (%s)\n", indent, "", quote_visible(arena, match->title),
           quote_visible(arena, origin(arena, command)));
    VEC_EACH (argument, &match->parsed.invocation.arguments)
        printf("%*s  %-10s %s\n", indent, "", role_names[argument->role], spell_argument(arena, argument));
    if (match->checks.count)
        printf("%*s  checked by %s\n", indent, "", strings_join(arena, &match->checks, ", "));
}

static void print_text(struct arena *arena, const struct verdict *verdict)
{
    const struct finding *finding = &verdict->finding;
    VEC_EACH (command, &verdict->commands)
        print_command(arena, command);
    if (finding->decision != DECISION_DENY) {
        VEC_EACH (redirection, &verdict->plan.redirections)
            printf("redirection: %s\n", redirection_text(arena, redirection));
        const struct strings grants = names_of_grants(arena, verdict->plan.grants);
        printf("grants: %s\n", grants.count ? strings_join(arena, &grants, ", ") : "none");
    }
    printf("verdict: %s (%s): %s\n", decision_name(finding->decision), finding->code,
           quote_visible(arena, finding->reason));
}

/* One word is a whole command line; several are an argv. */
static int rules_explain(struct arena *arena, const struct options *options, const struct strings *words)
{
    if (!words->count)
        return cli_fail("say which command, as in `rules explain 'rm -rf build'`");
    const char *line = words->count == 1 ? words->items[0] : quote_words(arena, words);
    const struct request request = {.command = line, .command_length = strlen(line)};
    struct session session;
    struct verdict verdict;
    struct error error;
    if (!session_open(arena, &options->session, &session, &error) ||
        !approval_judge(arena, &session, &request, &verdict, &error))
        return cli_fail("%s", error.text);
    (options->json ? print_json : print_text)(arena, &verdict);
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
