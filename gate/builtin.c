#include "gate/builtin.h"

#include "base/quote.h"
#include "rules/quantity.h"
#include "validators/resolve.h"

#define CODE "rule.forbidden"

static bool is_safesh(const struct judged *command)
{
    const struct ruling *ruling = &command->ruling;
    return !command->project_code && equals(ruling->reading.invocation.program, "safesh");
}

static void read_option(struct inquiry *inquiry, const struct argument *argument, struct builtin_call *call)
{
    const struct {
        const char *spelling, *only_for;
        bool *flag;
        const char **string;
        uint64_t *count;
    } known[] = {
        {"--json", NULL, .flag = &call->json},       {"-n", "log", .count = &call->count},
        {"--diff", "show", .flag = &call->diff},     {"--all", "show", .flag = &call->all},
        {"--all", "undo", .flag = &call->all},       {"--dry-run", "undo", .flag = &call->dry_run},
        {"--since", "undo", .string = &call->since},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!argument_is(argument, known[i].spelling) ||
            (known[i].only_for && !equals(known[i].only_for, call->name)))
            continue;
        struct error cause;
        if (known[i].flag ? argument->text != NULL : !argument->text || !*argument->text)
            inquiry_deny(inquiry, CODE, "%s %s", known[i].spelling,
                         known[i].flag ? "takes no value" : "needs a value");
        else if (known[i].flag)
            *known[i].flag = true;
        else if (known[i].string)
            *known[i].string = argument->text;
        else if (!quantity_parse(QUANTITY_COUNT, argument->text, known[i].count, &cause))
            inquiry_deny(inquiry, CODE, "%s %s", known[i].spelling, cause.text);
        return;
    }
    inquiry_deny(inquiry, CODE,
                 "%s is not for `safesh %s` here: use `log [-n N]`, `show ID [--diff] [PATH...]` or "
                 "`undo [ID | --since ID] [--dry-run] [PATH...]`",
                 quote_word(inquiry->arena, argument->arg->text), call->name);
}

/* No sandbox and no recorder stand between a built-in command and its files. */
static void check_redirection(struct inquiry *inquiry, const struct plan *plan,
                              const struct plan_redirection *redirection)
{
    if (redirection->kind != REDIRECT_WRITE && redirection->kind != REDIRECT_APPEND)
        return;
    struct resolved at;
    if (resolve_path(inquiry->arena, inquiry->view, plan->cwd, redirection->text, LAST_LINK_FOLLOW, &at) !=
            RESOLVE_OK ||
        (at.region->place != PLACE_SCRATCH && !equals(at.path, "/dev/null")))
        inquiry_deny(inquiry, CODE, "safesh's own output can go only to a file in /tmp: copy it from there");
}

static void read_call(struct inquiry *inquiry, const struct invocation *invocation, struct builtin_call *call)
{
    call->name = invocation->subcommands.items[0];
    VEC_EACH (argument, &invocation->arguments) {
        if (argument->option) {
            read_option(inquiry, argument, call);
        } else {
            strings_add(inquiry->arena, &call->operands, argument->text);
            call->after_dashes += argument->after_dashes;
        }
    }
}

void builtin_judge(struct inquiry *inquiry, const struct judged_commands *commands, const struct plan *plan,
                   struct builtin_call *call)
{
    VEC_EACH (command, commands) {
        const struct invocation *invocation = &command->ruling.reading.invocation;
        if (inquiry->finding.decision == DECISION_DENY || !is_safesh(command))
            continue;
        if (!invocation->subcommands.count) { /* The container profile overrides the rule's refusal. */
            inquiry_deny(inquiry, CODE,
                         "only `safesh log`, `safesh show ID` and `safesh undo [ID]` work here");
            return;
        }
        if (command->depth > 0 || plan->assignments.count)
            inquiry_deny(inquiry, CODE, "send `%s` by itself, with no wrapper or variable before it",
                         command->ruling.title);
        read_call(inquiry, invocation, call);
        VEC_EACH (redirection, &plan->redirections)
            check_redirection(inquiry, plan, redirection);
    }
}
