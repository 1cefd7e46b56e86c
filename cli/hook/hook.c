#include "cli/hook/hook.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "cli/cli.h"
#include "run/audit.h"
#include "run/lost.h"
#include "run/notify.h"
#include "run/output/messages.h"
#include "run/packages/baseline.h"
#include "secrets/search.h"
#include "secrets/secrets.h"
#include "store/audit.h"
#include "undo/journal/recorder.h"
#include "view/gitdir.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STATUS_BLOCK = 2, LOG_SEARCH_ENTRIES = 500, STATUS_MAX_BYTES = 64 * 1024 };

struct hook {
    struct arena *arena;
    const struct client *client;
    struct hook_message message;
    struct session session;
    struct journal journal;
    struct error error;
};

static bool read_message(struct hook *hook)
{
    struct text bytes = {.arena = hook->arena};
    struct error cause;
    if (!fd_read_all(STDIN_FILENO, (size_t)HOOK_MAX_MIB << 20, &bytes))
        return errno == EFBIG ? fail(&hook->error, "its message is over the limit of %d MiB", HOOK_MAX_MIB)
                              : fail_errno(&hook->error, "cannot read its message");
    return hook_message_read(hook->arena, hook->client, text_string(&bytes), bytes.length, &hook->message,
                             &cause) ||
           fail(&hook->error, "cannot read its message: %s", cause.text);
}

/* For one of safesh's own tools, called from a work tree other than the server's: starts its path from there.
 */
static void follow_agent(const struct hook *hook, const char *workspace)
{
    struct arena *arena = hook->arena;
    const struct hook_message *message = &hook->message;
    const char *tree = gitdir_work_tree(arena, message->cwd),
               *given = json_string(message->input, message->tool->path, "");
    if (!tree || (workspace && equals(tree, workspace)) || *given == '/' || *given == '~')
        return;
    const char *path = *given ? path_join(arena, message->cwd, given) : message->cwd;
    cJSON *answer = json_object(arena), *output = cJSON_AddObjectToObject(answer, "hookSpecificOutput");
    cJSON_DeleteItemFromObjectCaseSensitive(message->input, message->tool->path);
    json_add_string(message->input, message->tool->path, path);
    json_add_string(output, "hookEventName", "PreToolUse");
    cJSON_AddItemReferenceToObject(output, "updatedInput", message->input);
    puts(json_print(arena, answer));
}

/* As the log shows the call: the tool, then its paths. */
static const struct request *request_of(const struct hook *hook)
{
    const struct hook_message *message = &hook->message;
    struct strings words = {0};
    strings_add(hook->arena, &words, message->tool->name);
    VEC_EACH (given, &message->paths) {
        const char *path = *given->path == '/' ? path_from(given->path, message->cwd) : given->path;
        if (!equals(path, words.items[words.count - 1]))
            strings_add(hook->arena, &words, path);
    }
    struct request *request = ARENA_NEW(hook->arena, struct request);
    request->command = quote_words(hook->arena, &words);
    request->command_length = strlen(request->command);
    return request;
}

/* The client is one of these two, since a shell may lie between. */
static const char *parents(struct arena *arena)
{
    struct text status = {.arena = arena};
    struct error unread;
    const char *line =
        file_read(arena_printf(arena, "/proc/%d/status", getppid()), STATUS_MAX_BYTES, &status, &unread)
            ? strstr(text_string(&status), "\nPPid:")
            : NULL;
    return arena_printf(arena, "%d %ld", getppid(), line ? strtol(line + strlen("\nPPid:"), NULL, 10) : 0);
}

static bool save(struct hook *hook, const char *id, const struct strings *changed)
{
    struct recorder *recorder;
    if (!baseline_keep(&hook->session, &hook->error) ||
        !recorder_open(hook->arena, &hook->journal, id, &recorder, &hook->error))
        return false;
    VEC_EACH (path, changed)
        if (!recorder_touch(recorder, *path, TOUCH_REWRITE, &hook->error))
            return false;
    return recorder_suspend(recorder, &hook->error);
}

static bool is_any_recorded(const struct hook *hook, const struct strings *changed)
{
    VEC_EACH (path, changed)
        if (journal_root_of(&hook->journal, *path))
            return true;
    return false;
}

static void answer(const struct hook *hook, const char *decision, const char *reason)
{
    if (!hook->client || !hook->client->answers_in_json)
        return;
    cJSON *object = json_object(hook->arena);
    json_add_string(object, "permissionDecision", decision);
    json_add_string(object, "permissionDecisionReason", message_line(hook->arena, reason));
    puts(json_print(hook->arena, object));
}

static int allow(const struct hook *hook)
{
    answer(hook, "allow", "allowed");
    return 0;
}

static int block_with(const struct hook *hook, const struct strings *messages)
{
    cli_say_all(messages);
    answer(hook, "deny", strings_join(hook->arena, messages, " "));
    return STATUS_BLOCK;
}

static int block(const struct hook *hook)
{
    const char *message = arena_printf(hook->arena, "the call is blocked: %s", hook->error.text);
    return block_with(hook, &(struct strings){&message, 1, 0});
}

static int before_tool(struct hook *hook)
{
    struct strings changed = {0};
    struct error unlogged;
    struct run run = {
        .session = &hook->session,
        .request = request_of(hook),
        .secrets = secrets_open(hook->arena, &hook->session.config, &hook->session.view),
        .file_tool = {hook->client->name, hook->message.tool->name, hook->message.call, parents(hook->arena)},
        .verdict.plan.cwd = hook->message.cwd};
    run.verdict.finding = hook_judge(hook->arena, &run, hook->client, &hook->message, &changed);
    if (run.verdict.finding.decision != DECISION_ALLOW) {
        const struct strings messages = message_of_verdict(hook->arena, run.request, &run.verdict);
        if (!log_request(hook->arena, &run, &unlogged))
            cli_say(unlogged.text);
        return block_with(hook, &messages);
    }
    if (!is_any_recorded(hook, &changed))
        return allow(hook);
    if (!log_request(hook->arena, &run, &hook->error))
        return block(hook);
    if (save(hook, run.id, &changed))
        return allow(hook);
    return log_end(hook->arena, &run, &hook->error) ? allow(hook) : block(hook);
}

struct open_call {
    const struct hook *hook;
    const char *id;
};

static void find_open_call(void *context, const cJSON *entry)
{
    struct open_call *open = context;
    if (!open->id && equals(json_string(entry, "call", ""), open->hook->message.call) &&
        equals(json_string(entry, "decision", ""), "allow") && !json_member(entry, "exit"))
        open->id = arena_string(open->hook->arena, json_string(entry, "id", ""));
}

static bool finish_entry_of(struct hook *hook, struct run *run)
{
    struct recorder *recorder;
    struct error unread;
    if (recorder_resume(hook->arena, &hook->journal, run->id, &recorder, &hook->error))
        return recorder_finish(recorder, &run->changes, &hook->error);
    if (errno != ENOENT)
        return false;
    /* Whoever needed the entry meanwhile has finished it. */
    if (!entry_read_summary(hook->arena, &hook->journal, run->id, &run->changes, &unread))
        run->changes = (struct entry_summary){0};
    return true;
}

static void tell_agent(const struct hook *hook, const struct run *run)
{
    if (!run->lost.what || hook->message.event != HOOK_AFTER)
        return;
    cJSON *answer = json_object(hook->arena), *output = cJSON_AddObjectToObject(answer, "hookSpecificOutput");
    json_add_string(output, "hookEventName", "PostToolUse");
    json_add_string(output, "additionalContext", message_line(hook->arena, lost_note(hook->arena, run)));
    puts(json_print(hook->arena, answer));
}

static bool after_tool(struct hook *hook)
{
    const char *state = hook->session.view.state;
    struct open_call open = {.hook = hook};
    /* It is nearly always the newest. */
    if (!audit_recent(state, 1, find_open_call, &open, &hook->error) ||
        (!open.id && !audit_recent(state, LOG_SEARCH_ENTRIES, find_open_call, &open, &hook->error)))
        return false;
    struct run run = {.session = &hook->session,
                      .request = request_of(hook),
                      .secrets = secrets_open(hook->arena, &hook->session.config, &hook->session.view),
                      .id = open.id,
                      .ran = true,
                      .outcome.status = hook->message.event == HOOK_FAILED};
    if (!open.id)
        return true;
    if (!finish_entry_of(hook, &run))
        return false;
    if (run.changes.made)
        search_expire(&hook->session.view);
    lost_find(hook->arena, &run);
    tell_agent(hook, &run);
    notify_of_run(&run);
    return log_end(hook->arena, &run, NULL) &&
           (!run.log_failure || fail(&hook->error, "%s", run.log_failure));
}

int cli_hook(struct arena *arena, const struct options *options)
{
    const char *name = options->operands.count == 1 ? options->operands.items[0] : "";
    struct hook hook = {.arena = arena};
    hook.client = client_named(arena, name, &hook.error);
    if (!hook.client || !cli_fill_closed_streams() || !read_message(&hook))
        return block(&hook);
    struct session_options session = options->session;
    session.workspace = cli_client_workspace(arena, session.workspace, hook.message.cwd);
    if (hook.message.tool->use == USE_SERVER) {
        if (hook.message.event == HOOK_BEFORE)
            follow_agent(&hook, session.workspace);
        return 0;
    }
    if (!session_open(arena, &session, &hook.session, &hook.error))
        return block(&hook);
    hook.journal = journal_of(arena, &hook.session.config, &hook.session.view);
    if (hook.message.event == HOOK_BEFORE)
        return before_tool(&hook);
    /* The change is made. A block would only hide the tool's result from the agent. */
    if (!after_tool(&hook))
        cli_say(arena_printf(arena, "its record for undo is unfinished: %s", hook.error.text));
    return 0;
}
