/* cli/explain.c: `safesh rules explain`. */
#include "base/quote.h"
#include "cli/rules.h"
#include "run/approval.h"
#include "run/output/json.h"
#include "run/output/plan_text.h"

#include <stdio.h>
#include <string.h>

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

int rules_explain(struct arena *arena, const struct options *options, const struct strings *words)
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
