#include "gate/builtin.h"

#include "base/path.h"
#include "base/quote.h"
#include "config/quantity.h"
#include "view/resolve.h"

#include <string.h>

enum { WHY_MAX_BYTES = 500, NOTE_MAX_BYTES = 4000 };

#define REQUEST_USAGE                                                                                      \
    "`safesh request` takes one of --read PATH, --write PATH, --host HOST, --port N or --login HOST, and " \
    "--why TEXT"
#define CODE "rule.forbidden"
#define USAGE                                                                                             \
    "`log [-n N]`, `show ID [--diff] [--tail N] [PATH...]`, `undo [ID | --since ID] [--dry-run] "         \
    "[PATH...]`, "                                                                                        \
    "`diff`, `note TEXT`, `request`, `pending`, `jobs`, `wait ID [--port N] [--match TEXT]`, `stop ID`, " \
    "`continue ID` or `--background -c 'COMMAND'`"

static bool is_safesh(const struct judged *command)
{
    const struct rule_match *match = &command->match;
    return !command->project_code && equals(match->parsed.invocation.program, "safesh");
}

static void read_option(struct check_context *context, const struct argument *argument,
                        struct builtin_call *call)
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
        {"--tail", "show", .count = &call->tail},    {"--all", "jobs", .flag = &call->all},
        {"--since", "undo", .string = &call->since}, {"--port", "wait", .string = &call->port},
        {"--match", "wait", .string = &call->match}, {"--timeout", "wait", .count = &call->timeout},
        {"--tail", "wait", .count = &call->tail},    {"--since", "diff", .string = &call->since},
        {"--stat", "diff", .flag = &call->stat},     {"--all", "pending", .flag = &call->all},
        {"--why", "request", .string = &call->why},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!argument_is(argument, known[i].spelling) ||
            (known[i].only_for && !equals(known[i].only_for, call->name)))
            continue;
        struct error cause;
        if (known[i].flag ? argument->text != NULL : !argument->text || !*argument->text)
            check_deny(context, CODE, "%s %s", known[i].spelling,
                       known[i].flag ? "takes no value" : "needs a value");
        else if (known[i].flag)
            *known[i].flag = true;
        else if (known[i].string)
            *known[i].string = argument->text;
        else if (!quantity_parse(known[i].count == &call->timeout ? QUANTITY_SECONDS : QUANTITY_COUNT,
                                 argument->text, known[i].count, &cause))
            check_deny(context, CODE, "%s %s", known[i].spelling, cause.text);
        return;
    }
    check_deny(context, CODE, "%s is not for `safesh %s` here: use " USAGE,
               quote_word(context->arena, argument->arg->text), call->name);
}

/* No sandbox and no recorder stand between a built-in command and its files. */
static void check_redirection(struct check_context *context, const struct plan *plan,
                              const struct plan_redirection *redirection)
{
    if (redirection->kind != REDIRECT_WRITE && redirection->kind != REDIRECT_APPEND)
        return;
    struct resolved at;
    if (!check_resolve_in(context, plan->cwd, redirection->text, LAST_LINK_FOLLOW, &at) ||
        (at.region->place != PLACE_SCRATCH && !equals(at.path, "/dev/null")))
        check_deny(context, CODE, "safesh's own output can go only to a file in /tmp: copy it from there");
}

/* False if the option names no kind of access. */
static bool read_access(struct check_context *context, const struct argument *argument,
                        struct builtin_call *call)
{
    const enum access_kind kind =
        access_kind_named(argument->option->items[0] + strspn(argument->option->items[0], "-"));
    if (!kind || !equals(call->name, "request"))
        return false;
    if (call->access.kind || !argument->text || !*argument->text)
        check_deny(context, CODE, REQUEST_USAGE);
    else if (access_is_path(kind))
        call->access = (struct access){
            kind, path_join(context->arena, context->cwd,
                            path_expand_home(context->arena, context->view->home, argument->text))};
    else
        call->access = (struct access){kind, argument->text};
    return true;
}

static void judge_request(struct check_context *context, struct builtin_call *call)
{
    if (!call->access.kind || call->operands.count) {
        check_deny(context, CODE, REQUEST_USAGE);
        return;
    }
    struct arena *arena = context->arena;
    const char *objection = access_objection(arena, context->config, context->view, &call->access);
    if (objection)
        check_deny(context, "request.forbidden", "%s cannot be requested: %s",
                   quote_word(arena, call->access.target), objection);
    else if (call->why && strlen(call->why) > WHY_MAX_BYTES)
        check_deny(context, CODE, "--why takes at most %d bytes", WHY_MAX_BYTES);
    else if (!access_is_granted(context->config, context->view, call->access))
        check_ask(context, "request.access", "the agent asks to %s%s%s", access_describe(arena, call->access),
                  call->why ? ", and says: " : "", call->why ? call->why : "");
}

static void judge_note(struct check_context *context, const struct builtin_call *call)
{
    const char *note = strings_join(context->arena, &call->operands, " ");
    if (!note[strspn(note, " \t\n")] || strlen(note) > NOTE_MAX_BYTES)
        check_deny(context, CODE, "`safesh note` takes a text of 1 to %d bytes", NOTE_MAX_BYTES);
}

static void read_call(struct check_context *context, const struct invocation *invocation,
                      struct builtin_call *call)
{
    if (invocation_option(invocation, "--help")) {
        *call = (struct builtin_call){.name = "help", .operands = invocation->subcommands};
        return;
    }
    call->name = invocation->subcommands.items[0];
    VEC_EACH (argument, &invocation->arguments) {
        if (!argument->option) {
            strings_add(context->arena, &call->operands, argument->text);
            call->after_dashes += argument->after_dashes;
        } else if (!read_access(context, argument, call)) {
            read_option(context, argument, call);
        }
    }
    if (equals(call->name, "request"))
        judge_request(context, call);
    if (equals(call->name, "note"))
        judge_note(context, call);
    if (call->operands.count && is_among(call->name, "jobs pending"))
        check_deny(context, CODE, "`safesh %s` takes no operand; for one request use `safesh show ID`",
                   call->name);
    if (context->config->profile == PROFILE_STRICT && equals(call->name, "undo") && !call->dry_run)
        check_ask(context, "rule.strict",
                  "an undo can take back tests, build scripts and commits: the strict profile leaves that "
                  "to the user");
}

void builtin_judge(struct check_context *context, const struct judged_commands *commands,
                   const struct plan *plan, struct builtin_call *call)
{
    VEC_EACH (command, commands) {
        const struct invocation *invocation = &command->match.parsed.invocation;
        if (context->finding.decision == DECISION_DENY || !is_safesh(command))
            continue;
        /* The container profile overrides the rule's refusal. */
        if (!invocation->subcommands.count &&
            !(invocation->arguments.count == 1 && invocation_option(invocation, "--help"))) {
            check_deny(context, CODE, "here safesh takes only " USAGE);
            return;
        }
        if (command->depth > 0 || plan->assignments.count)
            check_deny(context, CODE, "send `%s` by itself, with no wrapper or variable before it",
                       command->match.title);
        read_call(context, invocation, call);
        VEC_EACH (redirection, &plan->redirections)
            check_redirection(context, plan, redirection);
    }
}

/* Gives how many words the option took: 0 if it is not one of a job's. A zeroed word follows the last. */
static size_t read_job_option(const struct word *word, struct request *job)
{
    const struct word *value = word + 1;
    struct error error;
    if (equals(word->text, "--background")) {
        job->background = true;
        return 1;
    }
    if (!value->text || value->pattern)
        return 0;
    if (equals(word->text, "-c") && !job->command) {
        job->command = value->text;
        job->command_length = strlen(value->text);
        return 2;
    }
    return equals(word->text, "--timeout") &&
                   quantity_parse(QUANTITY_SECONDS, value->text, &job->timeout, &error)
               ? 2
               : 0;
}

/* Whether the request is `safesh` and plain words. Most have no `sign`, and are spared a second parse. */
static bool parse_own_line(struct arena *arena, const struct request *request, const char *sign,
                           struct command *line)
{
    struct syntax_refusal refusal;
    return memmem(request->command, request->command_length, sign, strlen(sign)) &&
           parse_command(arena, request->command, request->command_length, line, &refusal) &&
           equals(line->words.items->text, "safesh") && !line->assignments.count;
}

/* Models add 2>&1 to everything, and it changes nothing for them. */
const char *builtin_unwrap_continue(struct arena *arena, const struct request *request, bool *json)
{
    struct command line;
    if (!parse_own_line(arena, request, "continue", &line))
        return NULL;
    VEC_EACH (redirection, &line.redirections)
        if (redirection->kind != REDIRECT_COPY || redirection->fd != 2)
            return NULL;
    struct strings words = {0};
    VEC_EACH (word, &line.words)
        if (!equals(word->text, "--json"))
            strings_add(arena, &words, word->text);
    if (words.count != 3 || !equals(words.items[1], "continue") || words.items[2][0] == '-')
        return NULL;
    *json = words.count < line.words.count;
    return words.items[2];
}

const struct request *builtin_unwrap_job(struct arena *arena, const struct request *request)
{
    struct command line;
    if (!parse_own_line(arena, request, "--background", &line) || line.redirections.count)
        return request;
    struct request *job = ARENA_NEW(arena, struct request);
    *job = *request;
    job->command = NULL;
    job->background = false;
    for (size_t i = 1, taken; i < line.words.count; i += taken) {
        taken = read_job_option(&line.words.items[i], job);
        if (!taken)
            return request;
    }
    return job->command && job->background ? job : request;
}

const char *builtin_wrap_job(struct arena *arena, const char *command)
{
    return arena_printf(arena, "safesh --background -c %s", quote_word(arena, command));
}
