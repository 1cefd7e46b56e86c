#include "run/builtins/builtin.h"

#include "base/wait_status.h"

/* A plain `safesh continue ID` never comes here: see run/call.h. */
static int refuse_continue(const struct reply *reply)
{
    reply_say(reply, "send `safesh continue ID` as a call of its own, with one id and no redirection");
    return STATUS_REFUSED;
}

static int print_help(const struct reply *reply);

static const struct builtin {
    const char *name;
    int (*run)(const struct reply *reply);
    /* For the agent, who cannot run a command that has none, whatever a rule says. */
    const char *usage, *summary;
    bool changes;
} builtins[] = {
    {"continue", refuse_continue, "ID", .summary = "Run the steps that refusal ID gave."},
    {"log", builtin_log, "[-n N] [PATH...]",
     .summary = "List the newest requests, or those that changed PATH."},
    {"show", builtin_show, "ID [--diff] [--tail N] [--all] [PATH...]",
     .summary = "List what a request changed, and a job's output."},
    {"diff", builtin_diff, "[--since ID|AGE] [--stat] [PATH...]",
     .summary = "Show the net change of a period."},
    {"undo", builtin_undo, "[ID | --since ID|AGE] [--dry-run] [--all] [PATH...]",
     "Take a request back; by default the newest.", .changes = true},
    {"jobs", builtin_jobs, "[--all]",
     .summary = "List the jobs. `safesh --background [--timeout N] -c 'COMMAND'` starts one."},
    {"wait", builtin_wait, "[ID] [--port N] [--match TEXT] [--timeout SECONDS] [--tail N]",
     .summary =
         "Wait for a job's end and give its status, or only until the port answers or TEXT is printed."},
    {"stop", builtin_stop, "ID", .summary = "End a job."},
    {"note", builtin_note, "TEXT", .summary = "Leave the user a message."},
    {"request", builtin_request,
     "--read PATH | --write PATH | --host HOST | --port N | --login HOST [--why TEXT]",
     .summary = "Ask the user for a grant."},
    {"pending", builtin_pending, "[--all]", .summary = "List what waits for the user."},
    {"help", print_help, "[COMMAND]", .summary = "Show this. So does --help. The others take --json."},
    {"gc", builtin_gc, .usage = NULL},
};

static int print_help(const struct reply *reply)
{
    const struct strings *names = &reply->call->operands;
    size_t shown = 0;
    for (const struct builtin *builtin = builtins; builtin < builtins + COUNT_OF(builtins); builtin++) {
        if (!builtin->usage || (names->count && !strings_contain(names, builtin->name)))
            continue;
        reply_line(reply, "safesh %s %s", builtin->name, builtin->usage);
        reply_line(reply, "    %s", builtin->summary);
        shown++;
    }
    if (!shown)
        reply_say(reply, "no such command works here; see `safesh --help`");
    return shown ? 0 : STATUS_BROKEN;
}

static const struct builtin *builtin_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (equals(builtins[i].name, name))
            return &builtins[i];
    return NULL;
}

bool builtin_changes(const struct builtin_call *call)
{
    const struct builtin *builtin = builtin_named(call->name);
    return builtin && builtin->changes && !call->dry_run;
}

int builtin_run(const struct reply *reply)
{
    const struct builtin *builtin = builtin_named(reply->call->name);
    if (builtin && (builtin->usage || !reply->for_agent))
        return builtin->run(reply);
    reply_say(reply, "only the user can run `safesh %s`", reply->call->name);
    return STATUS_REFUSED;
}
