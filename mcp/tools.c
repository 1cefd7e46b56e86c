#include "mcp/tools.h"

#include "base/quote.h"
#include "mcp/files.h"
#include "mcp/reader.h"
#include "run/job.h"
#include "run/output/json.h"
#include "run/output/messages.h"
#include "run/output/overflow.h"
#include "store/audit.h"

#include <inttypes.h>

struct tool_result tool_failure(struct arena *arena, const char *cause)
{
    return (struct tool_result){arena_printf(arena, "safesh: failed: %s", quote_visible(arena, cause)),
                                .failed = true};
}

/* Each step is the arguments of a call, where the command line's message has a line for -c. */
static void add_steps(struct text *text, const struct steps *steps)
{
    VEC_EACH (step, steps) {
        cJSON *arguments = json_object(text->arena);
        request_add_json(arguments, &step->request);
        text_printf(text, "%s: %s\n", message_of_step(steps, step), json_print(text->arena, arguments));
    }
}

static void add_messages(struct text *text, const struct run *run)
{
    struct run stepless = *run;
    if (run->verdict.next.count) {
        stepless.verdict.next = (struct steps){0};
        stepless.verdict.span = (struct span){0};
    }
    const struct strings messages = message_of_run_and_log(text->arena, &stepless);
    VEC_EACH (message, &messages)
        text_add(text, message_line(text->arena, *message));
    add_steps(text, &run->verdict.next);
}

static struct tool_result submit(struct arena *arena, const struct session *session, struct request request)
{
    struct request *kept = ARENA_NEW(arena, struct request);
    *kept = request;
    struct overflow *output = ARENA_NEW(arena, struct overflow);
    const struct sink sink = overflow_open(arena, output, session);
    struct run *run = ARENA_NEW(arena, struct run);
    *run = (struct run){.session = session, .request = kept, .input_fd = -1, .out = sink, .err = sink};
    struct error error;
    if (!job_submit(arena, run, &error))
        return tool_failure(arena, error.text);
    struct text text = {.arena = arena};
    text_add(&text, overflow_text(arena, output));
    if (text.length && text.bytes[text.length - 1] != '\n')
        text_add_char(&text, '\n');
    add_messages(&text, run);
    if (run->started_job)
        text_printf(&text, "job %s started: the `jobs` tool gives its output and stops it", run->id);
    else if (run->ran)
        text_printf(&text, "exit status %d", run_status(run));
    return (struct tool_result){text_string(&text), run_status(run) != 0, run};
}

static struct tool_result tool_run(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    struct request request;
    struct error error;
    return request_from_json(arguments, &request, &error) ? submit(arena, session, request)
                                                          : tool_failure(arena, error.text);
}

static struct tool_result tool_read(struct arena *arena, const struct session *session,
                                    const cJSON *arguments)
{
    return files_read(arena, session, json_string(arguments, "path", ""), json_count_of(arguments, "first"),
                      json_count_of(arguments, "last"));
}

static struct tool_result tool_write(struct arena *arena, const struct session *session,
                                     const cJSON *arguments)
{
    return files_write(arena, session, json_string(arguments, "path", ""),
                       json_string(arguments, "content", ""));
}

static struct tool_result tool_edit(struct arena *arena, const struct session *session,
                                    const cJSON *arguments)
{
    return files_edit(arena, session, json_string(arguments, "path", ""), json_string(arguments, "old", ""),
                      json_string(arguments, "new", ""));
}

/* Nothing if the argument is absent. */
static const char *count_option(struct arena *arena, const char *option, const cJSON *arguments,
                                const char *name)
{
    const uint64_t count = json_count_of(arguments, name);
    return count ? arena_printf(arena, " %s %" PRIu64, option, count) : "";
}

/* As the agent's own `safesh NAME [ID]REST`, so it is judged and logged like one. */
static struct tool_result builtin(struct arena *arena, const struct session *session, const char *name,
                                  const cJSON *id, const char *rest)
{
    struct text line = {.arena = arena};
    text_printf(&line, "safesh %s", name);
    uint64_t number;
    if (id && cJSON_IsString(id))
        text_printf(&line, " %s", id->valuestring);
    else if (json_count(id, &number))
        text_printf(&line, " %" PRIu64, number);
    text_add(&line, rest);
    return submit(arena, session,
                  (struct request){.command = text_string(&line), .command_length = line.length});
}

static struct tool_result tool_undo(struct arena *arena, const struct session *session,
                                    const cJSON *arguments)
{
    struct text paths = {.arena = arena};
    JSON_EACH (path, json_member(arguments, "paths"))
        text_printf(&paths, "%s %s", paths.length ? "" : " --", quote_word(arena, path->valuestring));
    return builtin(arena, session, "undo", json_member(arguments, "id"), text_string(&paths));
}

static struct tool_result tool_log(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    return builtin(arena, session, "log", NULL, count_option(arena, "-n", arguments, "count"));
}

static struct tool_result tool_jobs(struct arena *arena, const struct session *session,
                                    const cJSON *arguments)
{
    const cJSON *id = reader_id(arguments, "id");
    const char *action = json_string(arguments, "action", id ? "output" : "list");
    if (equals(action, "list"))
        return builtin(arena, session, "jobs", NULL, "");
    if (id && equals(action, "output"))
        return builtin(arena, session, "show", id, count_option(arena, "--tail", arguments, "tail"));
    if (id && equals(action, "stop"))
        return builtin(arena, session, "stop", id, "");
    return tool_failure(arena, "`action` is list, or else output or stop with the job's `id`");
}

enum kind { KIND_TEXT, KIND_COUNT, KIND_FLAG, KIND_ID, KIND_PATHS };

static const struct {
    const char *type, *expected;
} kinds[] = {
    [KIND_TEXT] = {"string", "a string"},
    [KIND_COUNT] = {"integer", "a whole number above 0"},
    [KIND_FLAG] = {"boolean", "true or false"},
    [KIND_ID] = {"string", "an id, as `log` shows it"},
    [KIND_PATHS] = {"array", "a list of one or more paths"},
};

struct parameter {
    const char *name, *description;
    enum kind kind;
    bool required;
};

#define PARAMETERS(...) ((const struct parameter[]){__VA_ARGS__, {0}})
#define PATH_PARAMETER                                                    \
    {                                                                     \
        "path", "Absolute, or from the project's folder", KIND_TEXT, true \
    }

static const char RUN_DESCRIPTION[] =
    "Run ONE command in the project's sandbox. Gives its output (stdout and stderr together) and exit "
    "status.\n"
    "Grammar, on one line: [NAME=value ...] program args [redirections]\n"
    "Works as in bash: '...', \"...\", $'a\\nb', ~, globs (* ? [a-z] **), <, >, >>, 2>, 2>&1, <<< word.\n"
    "Refused: | && || ; & $VAR $(...) `...` <<EOF {a,b} (...) if, for, cd, export, source, sh -c, and a "
    "second line. Instead:\n"
    "- a && b: one call each\n"
    "- cd dir && a: set cwd (nothing carries over between calls)\n"
    "- a | head -20, a | tail -20: set head or tail\n"
    "- a | b: run `a > /tmp/x`, then `b < /tmp/x` (/tmp lasts between calls)\n"
    "- a here-document or a long commit message: set stdin, as with `git commit -F -`\n"
    "- $VAR, $(a): write the value itself; put a literal $ in single quotes\n"
    "- export X=1: `X=1 program`\n"
    "- server &: set background, then use the jobs tool\n"
    "- loops and longer logic: write a script file, then run `bash FILE`\n"
    "Commands can change the project and /tmp. Secrets are hidden and most of the network is closed, but "
    "package managers work. Changes to the project are recorded, and the undo tool takes them back.\n"
    "A refusal says why, and often lists the calls to send instead: send those. If a command is held for the "
    "user's approval, go on with other work; do not look for a way around it.\n"
    "Long output keeps its start and end, and names a file in /tmp with all of it.";

static const struct tool catalog[] = {
    {"run", tool_run, RUN_DESCRIPTION,
     PARAMETERS({"command", "One command, with no pipes, && or $", KIND_TEXT, true},
                {"cwd", "The folder to run it in", KIND_TEXT, false},
                {"stdin", "Its standard input", KIND_TEXT, false},
                {"head", "Keep only the first N lines of stdout", KIND_COUNT, false},
                {"tail", "Keep only the last N lines of stdout", KIND_COUNT, false},
                {"timeout", "Stop it after this many seconds", KIND_COUNT, false},
                {"background", "Start it as a job, and give the job's id at once", KIND_FLAG, false}),
     .open_ended = true},
    {"read", tool_read, "Read a text file, or a range of its lines.",
     PARAMETERS(PATH_PARAMETER, {"first", "The first line, counted from 1", KIND_COUNT, false},
                {"last", "The last line", KIND_COUNT, false}),
     .read_only = true},
    {"write", tool_write, "Create or replace a file, and make its parent folders. Can be undone.",
     .parameters = PARAMETERS(PATH_PARAMETER, {"content", "The whole file", KIND_TEXT, true})},
    {"edit", tool_edit, "Replace one piece of a text file. Can be undone.",
     .parameters =
         PARAMETERS(PATH_PARAMETER, {"old", "Exact text that occurs once in the file", KIND_TEXT, true},
                    {"new", "What takes its place", KIND_TEXT, true})},
    {"undo", tool_undo, "Take back what a run, write or edit changed in the project, deleted files included.",
     .parameters = PARAMETERS({"id", "From the log tool; by default your own newest change", KIND_ID, false},
                              {"paths", "Only these files and folders", KIND_PATHS, false})},
    {"log", tool_log, "List the newest requests in this project, with their ids and results.",
     PARAMETERS({"count", "How many", KIND_COUNT, false}), .read_only = true},
    {"jobs", tool_jobs, "List background jobs, give a job's output, or stop a job.",
     .parameters = PARAMETERS({"action", "list, output or stop", KIND_TEXT, false},
                              {"id", "The job, for output and stop", KIND_ID, false},
                              {"tail", "For output: only the last N lines", KIND_COUNT, false})},
};

const struct tool *tool_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(catalog); i++)
        if (equals(catalog[i].name, name))
            return &catalog[i];
    return NULL;
}

static void describe_parameters(const struct tool *tool, cJSON *schema)
{
    json_add_string(schema, "type", "object");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    cJSON *required = cJSON_AddArrayToObject(schema, "required");
    for (const struct parameter *parameter = tool->parameters; parameter->name; parameter++) {
        cJSON *property = cJSON_AddObjectToObject(properties, parameter->name);
        json_add_string(property, "type", kinds[parameter->kind].type);
        json_add_string(property, "description", parameter->description);
        if (parameter->kind == KIND_COUNT)
            json_add_count(property, "minimum", 1);
        if (parameter->kind == KIND_PATHS)
            json_add_string(cJSON_AddObjectToObject(property, "items"), "type", "string");
        if (parameter->required)
            cJSON_AddItemToArray(required, cJSON_CreateString(parameter->name));
    }
    cJSON_AddFalseToObject(schema, "additionalProperties");
}

void tools_describe(cJSON *tools)
{
    for (const struct tool *tool = catalog; tool < catalog + COUNT_OF(catalog); tool++) {
        cJSON *entry = json_append_object(tools);
        json_add_string(entry, "name", tool->name);
        json_add_string(entry, "description", tool->description);
        describe_parameters(tool, cJSON_AddObjectToObject(entry, "inputSchema"));
        cJSON *hints = cJSON_AddObjectToObject(entry, "annotations");
        cJSON_AddBoolToObject(hints, "readOnlyHint", tool->read_only);
        cJSON_AddBoolToObject(hints, "openWorldHint", tool->open_ended);
        /* Else Claude Code hides the agent's only shell behind a search. */
        cJSON_AddTrueToObject(cJSON_AddObjectToObject(entry, "_meta"), "anthropic/alwaysLoad");
    }
}

static bool is_path_list(const cJSON *value)
{
    JSON_EACH (item, value)
        if (!cJSON_IsString(item) || !*item->valuestring)
            return false;
    return cJSON_IsArray(value) && cJSON_GetArraySize(value) > 0;
}

static bool fits(enum kind kind, const cJSON *value)
{
    uint64_t count;
    if (kind == KIND_TEXT)
        return cJSON_IsString(value);
    if (kind == KIND_PATHS)
        return is_path_list(value);
    if (kind == KIND_FLAG)
        return cJSON_IsBool(value);
    return (json_count(value, &count) && count > 0) ||
           (kind == KIND_ID && cJSON_IsString(value) && audit_is_id(value->valuestring));
}

bool tool_check(const struct tool *tool, const cJSON *arguments, struct error *error)
{
    ARENA_SCOPED(arena);
    struct strings names = {0};
    for (const struct parameter *parameter = tool->parameters; parameter->name; parameter++)
        strings_add(&arena, &names, parameter->name);
    JSON_EACH (given, arguments) {
        if (!strings_contain(&names, given->string))
            return fail(error, "unknown argument `%.60s`; %s takes %s", given->string, tool->name,
                        strings_join(&arena, &names, ", "));
        if (json_member(arguments, given->string) != given)
            return fail(error, "`%s` is given twice", given->string);
    }
    for (const struct parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const cJSON *value = json_member(arguments, parameter->name);
        const bool absent = !value || cJSON_IsNull(value);
        if (absent && parameter->required)
            return fail(error, "`%s` is missing", parameter->name);
        if (!absent && !fits(parameter->kind, value))
            return fail(error, "`%s` must be %s", parameter->name, kinds[parameter->kind].expected);
    }
    return true;
}
