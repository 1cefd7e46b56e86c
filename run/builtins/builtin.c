#include "run/builtins/builtin.h"

#include "base/wait_status.h"

/* A plain `safesh continue ID` never comes here: see run/call.h. */
static int refuse_continue(const struct reply *reply)
{
    reply_say(reply, "send `safesh continue ID` as a call of its own, with one id and no redirection");
    return STATUS_REFUSED;
}

static const struct builtin {
    const char *name;
    int (*run)(const struct reply *reply);
    bool changes;
    bool for_agent; /* Whatever a rule says. */
} builtins[] = {
    {"continue", refuse_continue, .for_agent = true},
    {"wait", builtin_wait, .for_agent = true},
    {"gc", builtin_gc, .for_agent = false},
    {"jobs", builtin_jobs, .for_agent = true},
    {"log", builtin_log, .for_agent = true},
    {"show", builtin_show, .for_agent = true},
    {"stop", builtin_stop, .for_agent = true},
    {"undo", builtin_undo, .changes = true, .for_agent = true},
    {"note", builtin_note, .for_agent = true},
    {"request", builtin_request, .for_agent = true},
    {"pending", builtin_pending, .for_agent = true},
    {"diff", builtin_diff, .for_agent = true},
};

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
    if (builtin && (builtin->for_agent || !reply->for_agent))
        return builtin->run(reply);
    reply_say(reply, "only the user can run `safesh %s`", reply->call->name);
    return STATUS_REFUSED;
}
