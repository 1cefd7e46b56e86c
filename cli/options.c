#include "cli/options.h"

#include "base/text.h"
#include "config/quantity.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const struct subcommand subcommands[] = {
    {"", cli_run, TAKES_REQUEST | TAKES_TAIL | TAKES_TIMEOUT, "-c COMMAND | --steps FILE",
     "judge each command, then run it in the sandbox"},
    {"continue", cli_continue, TAKES_OPERANDS | TAKES_TIMEOUT, "continue ID",
     "run the steps that a refusal gave"},
    {"check", cli_check, TAKES_REQUEST | TAKES_TAIL | TAKES_TIMEOUT | TAKES_BATCH,
     "check -c COMMAND | --batch", "judge only; nothing runs or changes"},
    {"log", cli_builtin, TAKES_COUNT | TAKES_OPERANDS, "log [-n N] [PATH...]",
     "show the newest requests, or those that changed PATH"},
    {"diff", cli_builtin, TAKES_OPERANDS | TAKES_SINCE | TAKES_STAT, "diff [--since ..] [PATH...]",
     "show the net change of a period"},
    {"show", cli_builtin, TAKES_OPERANDS | TAKES_DIFF | TAKES_ALL | TAKES_TAIL, "show ID [--diff] [PATH...]",
     "list what a request changed, and a job's output"},
    {"undo", cli_builtin, TAKES_OPERANDS | TAKES_FORCE | TAKES_SINCE | TAKES_DRY_RUN | TAKES_ALL,
     "undo [ID] [PATH...]", "take a request back; by default the newest"},
    {"report", cli_report, TAKES_SINCE | TAKES_HTML | TAKES_ALL, "report [--html FILE]",
     "sum up what happened, and what needs you"},
    {"jobs", cli_builtin, TAKES_ALL, "jobs [--all]", "list running and recently ended background jobs"},
    {"wait", cli_builtin, TAKES_OPERANDS | TAKES_WAIT | TAKES_TIMEOUT | TAKES_TAIL, "wait ID [--port N]",
     "wait until a job ends, or is ready"},
    {"stop", cli_builtin, TAKES_OPERANDS, "stop ID", "end a background job"},
    {"workspaces", cli_workspaces, 0, "workspaces", "list all workspaces, and what waits in each"},
    {"gc", cli_gc, TAKES_AGE | TAKES_OPERANDS, "gc [--older-than AGE|PATH]",
     "drop old records, or all of a project that is gone"},
    {"note", cli_as_agent, TAKES_OPERANDS, "note TEXT", "leave the user a message in the report"},
    {"request", cli_as_agent, TAKES_ACCESS, "request --read PATH|...",
     "ask the user for a folder, host, port or login"},
    {"pending", cli_builtin, TAKES_ALL, "pending [--all]", "show the requests that wait for approval"},
    {"approve", cli_approve, TAKES_OPERANDS | TAKES_APPROVAL, "approve ID... [--run]",
     "let a held request pass when it is sent again"},
    {"reject", cli_reject, TAKES_OPERANDS, "reject ID...", "refuse a held request, or take an approval back"},
    {"vet", cli_vet, TAKES_OPERANDS, "vet ECOSYSTEM:NAME[@VER]", "review a package, and show its facts"},
    {"rules", cli_rules, TAKES_OPERANDS, "rules list|test|explain", "show the rules, or try their examples"},
    {"config", cli_config, TAKES_DEFAULTS, "config [--defaults]", "print the settings in force"},
    {"init", cli_init, TAKES_OPERANDS | TAKES_DRY_RUN | TAKES_REMOVE, "init [CLIENT] [--remove]",
     "set up an agent client, or list those installed"},
    {"hook", cli_hook, TAKES_OPERANDS, "hook CLIENT", "for a client: judge and record its own file tools"},
    {"mcp", cli_mcp, TAKES_OPERANDS, "mcp [CLIENT]", "serve an agent over MCP, on standard input and output"},
    {"doctor", cli_doctor, TAKES_REVIEWER, "doctor [--reviewer]",
     "try the sandbox, and name the remedy if it fails"},
};

enum option_kind { KIND_FLAG, KIND_STRING, KIND_LIST, KIND_COUNT, KIND_SECONDS };

#define AT(member) offsetof(struct options, member)
static const struct option_spec {
    const char *spelling, *value;
    enum option_kind kind;
    unsigned needs; /* enum takes: any of these. */
    size_t offset;
    const char *summary;
} specs[] = {
    {"-c", "COMMAND", KIND_STRING, TAKES_REQUEST, AT(request.command),
     "the command, as one argument; -lc is the same"},
    {"--steps", "FILE", KIND_STRING, TAKES_REQUEST, AT(steps),
     "a JSON list of requests; - is standard input"},
    {"--cwd", "DIR", KIND_STRING, TAKES_REQUEST, AT(request.cwd), "run it in this folder"},
    {"--head", "N", KIND_COUNT, TAKES_REQUEST, AT(request.head), "keep the first N lines of its output"},
    {"--tail", "N", KIND_COUNT, TAKES_TAIL, AT(request.tail),
     "keep the last N lines of its output; show: of a job's"},
    {"--timeout", "SECONDS", KIND_SECONDS, TAKES_TIMEOUT, AT(request.timeout),
     "stop it after this long; wait: give up"},
    {"--match", "TEXT", KIND_STRING, TAKES_WAIT, AT(match), "wait: until the job prints TEXT"},
    {"--background", NULL, KIND_FLAG, TAKES_REQUEST, AT(request.background),
     "start it as a job, and print the job's id"},
    {"--batch", NULL, KIND_FLAG, TAKES_BATCH, AT(batch),
     "check: one JSON request per line of standard input"},
    {"-n", "N", KIND_COUNT, TAKES_COUNT, AT(count), "log: how many requests to show"},
    {"--all", NULL, KIND_FLAG, TAKES_ALL, AT(all),
     "show, undo, jobs, report: long lists; pending: also answers"},
    {"--diff", NULL, KIND_FLAG, TAKES_DIFF, AT(diff), "show: how each text file changed"},
    {"--stat", NULL, KIND_FLAG, TAKES_STAT, AT(stat), "diff: only how many lines changed"},
    {"--since", "ID|AGE", KIND_STRING, TAKES_SINCE, AT(since),
     "undo, diff, report: from that request on, or such as 12h"},
    {"--html", "FILE", KIND_STRING, TAKES_HTML, AT(html), "report: write it as one web page"},
    {"--dry-run", NULL, KIND_FLAG, TAKES_DRY_RUN, AT(dry_run), "undo, init: only tell what would happen"},
    {"--remove", NULL, KIND_FLAG, TAKES_REMOVE, AT(remove), "init: take out what it added"},
    {"--force", NULL, KIND_FLAG, TAKES_FORCE, AT(force), "undo: take conflicts too, saving what is replaced"},
    {"--older-than", "AGE", KIND_SECONDS, TAKES_AGE, AT(older_than),
     "gc: such as 12h; default: undo.keep_days"},
    {"--always", NULL, KIND_FLAG, TAKES_APPROVAL, AT(always), "approve: every time, not once"},
    {"--defaults", NULL, KIND_FLAG, TAKES_DEFAULTS, AT(defaults), "config: the built-in settings alone"},
    {"--reviewer", NULL, KIND_FLAG, TAKES_REVIEWER, AT(reviewer),
     "doctor: have the reviewer judge one package"},
    {"--everywhere", NULL, KIND_FLAG, TAKES_APPROVAL, AT(everywhere),
     "approve --always: a program, in all workspaces"},
    {"--run", NULL, KIND_FLAG, TAKES_APPROVAL, AT(run), "approve: also run each request now"},
    {"--host", "HOST", KIND_STRING, TAKES_ACCESS, AT(host), "request: a host; or use --read, --write"},
    {"--port", "N", KIND_STRING, TAKES_ACCESS | TAKES_WAIT, AT(port),
     "wait: until it answers; request: a port of this machine"},
    {"--login", "HOST", KIND_STRING, TAKES_ACCESS, AT(login), "request: the user's login to a registry"},
    {"--why", "TEXT", KIND_STRING, TAKES_ACCESS, AT(why), "request: the reason"},
    {"--workspace", "DIR", KIND_STRING, 0, AT(session.workspace),
     "default: $SAFESH_WORKSPACE, else the git work tree"},
    {"--profile", "NAME", KIND_STRING, 0, AT(session.config.profile), "standard, strict or container"},
    {"--config", "FILE", KIND_STRING, 0, AT(session.config.file), "default: ~/.config/safesh/config.yaml"},
    {"--read", "PATH", KIND_LIST, 0, AT(session.config.read), "let commands read PATH; may be repeated"},
    {"--write", "PATH", KIND_LIST, 0, AT(session.config.write), "let commands change PATH; may be repeated"},
    {"--json", NULL, KIND_FLAG, 0, AT(json), "answer in JSON"},
    {"--help", NULL, KIND_FLAG, 0, AT(help), "show this text"},
    {"--version", NULL, KIND_FLAG, 0, AT(version), "show the version"},
};

/* Operands come back in order, and a missing value as ':'. */
#define SHORT_OPTIONS "-:c:n:lh"
enum { KEY_OPERAND = 1, KEY_FIRST_LONG = UCHAR_MAX + 1 };

struct parse {
    struct arena *arena;
    struct options *options;
    bool given[COUNT_OF(specs)];
};

static bool is_long(const struct option_spec *spec)
{
    return spec->spelling[1] == '-';
}

static int key_of(const struct option_spec *spec)
{
    return is_long(spec) ? KEY_FIRST_LONG + (int)(spec - specs) : spec->spelling[1];
}

static const struct option_spec *spec_of(int key)
{
    for (const struct option_spec *spec = specs; spec < specs + COUNT_OF(specs); spec++)
        if (key_of(spec) == key)
            return spec;
    return NULL;
}

static bool set_number(const struct option_spec *spec, const char *text, uint64_t *number,
                       struct error *error)
{
    struct error cause;
    return quantity_parse(spec->kind == KIND_SECONDS ? QUANTITY_SECONDS : QUANTITY_COUNT, text, number,
                          &cause) ||
           fail(error, "%s %s", spec->spelling, cause.text);
}

static bool set_option(struct parse *parse, const struct option_spec *spec, const char *value,
                       struct error *error)
{
    void *target = (char *)parse->options + spec->offset;
    const bool is_command = spec->offset == AT(request.command);
    if (is_command && parse->given[spec - specs])
        return fail(error, "-c is given twice; one call takes one command");
    if (spec->value && !*value && !is_command)
        return fail(error, "%s needs a value: %s", spec->spelling, spec->value);
    parse->given[spec - specs] = true;
    if (spec->kind == KIND_FLAG)
        *(bool *)target = true;
    else if (spec->kind == KIND_STRING)
        *(const char **)target = value;
    else if (spec->kind == KIND_LIST)
        strings_add(parse->arena, target, value);
    else
        return set_number(spec, value, target, error);
    return true;
}

static const char *advice(const struct options *options)
{
    return options->request.command ? "the whole command is one argument, as in -c 'ls -a'"
                                    : "see safesh --help";
}

/* `word` is the last one that getopt_long finished with. */
static bool reject_option(const struct options *options, const char *word, struct error *error)
{
    const struct option_spec *spec = spec_of(optopt);
    if (spec && spec->value)
        return fail(error, "%s needs a value: %s", spec->spelling, spec->value);
    if (spec)
        return fail(error, "%s takes no value", spec->spelling);
    if (optopt)
        return fail(error, "unknown option -%c; %s", optopt, advice(options));
    return fail(error, "unknown option %.60s; %s", word, advice(options));
}

static bool read_arguments(struct parse *parse, int argc, char **argv, struct error *error)
{
    struct option long_options[COUNT_OF(specs) + 1] = {0}, *next = long_options;
    for (const struct option_spec *spec = specs; spec < specs + COUNT_OF(specs); spec++)
        if (is_long(spec))
            *next++ = (struct option){spec->spelling + 2, spec->value ? required_argument : no_argument, NULL,
                                      key_of(spec)};
    for (int key; (key = getopt_long(argc, argv, SHORT_OPTIONS, long_options, NULL)) != -1;) {
        const struct option_spec *spec = spec_of(key);
        if (spec && !set_option(parse, spec, optarg, error))
            return false;
        if (key == '?' || key == ':')
            return reject_option(parse->options, argv[optind - 1], error);
        /* The -l of `-lc` means nothing. After the command, it is an argument that lacks its quotes. */
        if (key == 'l' && parse->options->request.command)
            return fail(error, "unknown option -l; %s", advice(parse->options));
        if (key == KEY_OPERAND)
            strings_add(parse->arena, &parse->options->operands, optarg);
        parse->options->help |= key == 'h';
    }
    parse->options->after_dashes = (size_t)(argc - optind);
    for (int i = optind; i < argc; i++)
        strings_add(parse->arena, &parse->options->operands, argv[i]);
    return true;
}

/* Takes its name off the operands. */
static bool choose_subcommand(struct options *options, struct error *error)
{
    struct strings *operands = &options->operands;
    const char *name = "";
    if (operands->count > 0) {
        name = operands->items[0];
        *operands = (struct strings){operands->items + 1, operands->count - 1, operands->capacity - 1};
    }
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (equals(name, subcommands[i].name))
            options->subcommand = &subcommands[i];
    if (!options->subcommand)
        return fail(error, "unknown subcommand `%.60s`; %s", name, advice(options));
    if (operands->count > 0 && !(options->subcommand->takes & TAKES_OPERANDS))
        return fail(error, "unexpected argument `%.60s`; %s", operands->items[0], advice(options));
    return true;
}

static bool check_combination(const struct parse *parse, struct error *error)
{
    const struct options *options = parse->options;
    const struct subcommand *subcommand = options->subcommand;
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        if (parse->given[i] && specs[i].needs && !(specs[i].needs & subcommand->takes))
            return fail(error, "%s does not go with `safesh %s`", specs[i].spelling, subcommand->usage);
        if (parse->given[i] && specs[i].needs & (TAKES_REQUEST | TAKES_TAIL | TAKES_TIMEOUT) &&
            options->batch)
            return fail(error, "%s does not go with --batch, where each line is a whole request",
                        specs[i].spelling);
    }
    if (options->request.command && options->steps)
        return fail(error, "give -c or --steps, not both");
    if ((subcommand->takes & TAKES_REQUEST) && !options->request.command && !options->steps &&
        !options->batch)
        return fail(error, "no command; use `safesh %s`, or see safesh --help", subcommand->usage);
    return true;
}

bool options_parse(struct arena *arena, int argc, char **argv, struct options *options, struct error *error)
{
    *options = (struct options){.words = {(const char **)argv + 1, argc > 0 ? (size_t)argc - 1 : 0, 0}};
    struct parse parse = {.arena = arena, .options = options};
    if (!read_arguments(&parse, argc, argv, error))
        return false;
    if (options->request.command)
        options->request.command_length = strlen(options->request.command);
    return options->help || options->version ||
           (choose_subcommand(options, error) && check_combination(&parse, error));
}

void options_print_help(void)
{
    enum { OPTION_WIDTH = 18 };
    puts("safesh: a shell for coding agents that judges each command and runs it in a sandbox.\n\nUsage:");
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        printf("  safesh %-27s %s\n", subcommands[i].usage, subcommands[i].summary);
    puts("\nOptions, before or after the subcommand:");
    for (const struct option_spec *spec = specs; spec < specs + COUNT_OF(specs); spec++)
        printf("  %s %-*s %s\n", spec->spelling, OPTION_WIDTH - (int)strlen(spec->spelling),
               spec->value ? spec->value : "", spec->summary);
    puts("\nExit status: the command's own, or 124 a limit stopped it, 125 safesh could not work,\n"
         "126 refused, 127 no such program.");
}
