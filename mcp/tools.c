#include "mcp/tools.h"

#include "base/quote.h"
#include "mcp/files.h"
#include "mcp/reader.h"
#include "store/audit.h"

#include <inttypes.h>

static struct tool_result tool_run(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    struct call_input input;
    struct error error;
    return call_input_from_json(arena, arguments, &input, &error) ? mcp_run(arena, session, &input)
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
    return mcp_run(
        arena, session,
        &(struct call_input){.request = {.command = text_string(&line), .command_length = line.length}});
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

static const char *wait_options(struct arena *arena, const cJSON *arguments)
{
    const char *match = json_string(arguments, "match", "");
    return arena_printf(arena, "%s%s%s%s%s", count_option(arena, "--port", arguments, "port"),
                        count_option(arena, "--timeout", arguments, "timeout"),
                        count_option(arena, "--tail", arguments, "tail"), *match ? " --match " : "",
                        *match ? quote_word(arena, match) : "");
}

static struct tool_result tool_jobs(struct arena *arena, const struct session *session,
                                    const cJSON *arguments)
{
    const cJSON *id = reader_id(arguments, "id");
    const char *action =
        json_string(arguments, "action",
                    !id                                                                        ? "list"
                    : json_count_of(arguments, "port") || *json_string(arguments, "match", "") ? "wait"
                                                                                               : "output");
    if (equals(action, "list"))
        return builtin(arena, session, "jobs", NULL, "");
    if (id && equals(action, "output"))
        return builtin(arena, session, "show", id, count_option(arena, "--tail", arguments, "tail"));
    if (id && equals(action, "stop"))
        return builtin(arena, session, "stop", id, "");
    if (id && equals(action, "wait"))
        return builtin(arena, session, "wait", id, wait_options(arena, arguments));
    return tool_failure(arena, "`action` is list, or else output, wait or stop with the job's `id`");
}

enum parameter_kind { KIND_TEXT, KIND_COUNT, KIND_FLAG, KIND_ID, KIND_STEPS, KIND_PATHS };

static const struct {
    const char *type, *expected;
} kinds[] = {
    [KIND_TEXT] = {"string", "a string"},
    [KIND_COUNT] = {"integer", "a whole number above 0"},
    [KIND_FLAG] = {"boolean", "true or false"},
    [KIND_ID] = {"string", "an id, as `log` shows it"},
    [KIND_STEPS] = {"array", "a list, such as [{\"command\": \"make\"}]"},
    [KIND_PATHS] = {"array", "a list of one or more paths"},
};

struct parameter {
    const char *name, *description;
    enum parameter_kind kind;
    bool required;
};

#define PARAMETERS(...) ((const struct parameter[]){__VA_ARGS__, {0}})
#define PATH_PARAMETER                                                    \
    {                                                                     \
        "path", "Absolute, or from the project's folder", KIND_TEXT, true \
    }

static const char RUN_DESCRIPTION[] =
    "Run commands in the project's sandbox. Gives their output and exit status.\n"
    "Send one `command`, or several as `steps`, so that a whole task is one call. A step runs if the last "
    "one succeeded, unless its `when` is failure or always:\n"
    "{\"steps\":[{\"command\":\"npm ci\",\"cwd\":\"web\"},{\"command\":\"npm "
    "test\",\"cwd\":\"web\",\"tail\":40},{\"command\":\"git status -s\",\"when\":\"always\"}]}\n"
    "Each command is ONE program on one line: [NAME=value ...] program args [redirections]\n"
    "As in bash: '...', \"...\", $'a\\nb', ~, globs (* ? [a-z] **), <, >, >>, 2>, 2>&1, <<< word.\n"
    "Refused: | && || ; & $VAR $(...) `...` <<EOF {a,b} (...) if, for, cd, export, source, sh -c. Instead:\n"
    "- a && b, a || b, a; b: steps\n"
    "- cd dir: cwd (nothing carries over)\n"
    "- a | head -20, a | tail -20: head or tail\n"
    "- a | b: the steps `a > /tmp/x` and `b < /tmp/x`\n"
    "- a here-document or a commit message: stdin, as with `git commit -F -`\n"
    "- $VAR, $(a): write the value; put a literal $ in single quotes\n"
    "- export X=1: `X=1 program`\n"
    "- server &: background, then the step `safesh wait --port N`\n"
    "- loops and longer logic: write a script, then `bash FILE` (scripts cannot commit)\n"
    "A refusal says why. If it offers `safesh continue ID`, send that as the command. If a command is held "
    "for the user, go on with other work; do not look for a way around it.\n"
    "Commands can change the project and /tmp, and the undo tool takes changes back. Secrets are hidden and "
    "most of the network is closed, but package managers work. Long output keeps its start and end, and "
    "names a file with all of it.";

#define REQUEST_PARAMETERS                                                                 \
    {"description", "What it is for, in a few words", KIND_TEXT, false},                   \
        {"cwd", "The folder to run it in", KIND_TEXT, false},                              \
        {"stdin", "Its standard input", KIND_TEXT, false},                                 \
        {"head", "Keep only the first N lines of stdout", KIND_COUNT, false},              \
        {"tail", "Keep only the last N lines of stdout", KIND_COUNT, false},               \
        {"timeout", "Stop it after this many seconds", KIND_COUNT, false},                 \
    {                                                                                      \
        "background", "Start it as a job, and give the job's id at once", KIND_FLAG, false \
    }

static const struct parameter *const step_parameters =
    PARAMETERS({"command", "One command", KIND_TEXT, true},
               {"when", "success (the default), failure or always", KIND_TEXT, false}, REQUEST_PARAMETERS);

static const struct tool catalog[] = {
    {"run", tool_run, RUN_DESCRIPTION,
     PARAMETERS({"command", "One command, with no pipes, && or $", KIND_TEXT, false},
                {"steps", "In place of command: up to 64 commands, run in order", KIND_STEPS, false},
                REQUEST_PARAMETERS),
     .open_ended = true},
    {"read", tool_read,
     "Read a text file, or a range of its lines. Shows a PNG, JPEG, GIF or WebP image of up to 3 MiB.",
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
    {"jobs", tool_jobs, "List background jobs, give a job's output, wait for a job, or stop it.",
     .parameters =
         PARAMETERS({"action", "list, output, wait or stop", KIND_TEXT, false},
                    {"id", "The job, for all but list", KIND_ID, false},
                    {"tail", "Only the last N lines of its output", KIND_COUNT, false},
                    {"port", "For wait: until this port answers, instead of its end", KIND_COUNT, false},
                    {"match", "For wait: until it prints this text", KIND_TEXT, false},
                    {"timeout", "For wait: give up after this many seconds", KIND_COUNT, false})},
};

const struct tool *tool_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(catalog); i++)
        if (equals(catalog[i].name, name))
            return &catalog[i];
    return NULL;
}

static void describe_parameters(const struct parameter *parameters, cJSON *schema)
{
    json_add_string(schema, "type", "object");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    cJSON *required = cJSON_AddArrayToObject(schema, "required");
    for (const struct parameter *parameter = parameters; parameter->name; parameter++) {
        cJSON *property = cJSON_AddObjectToObject(properties, parameter->name);
        json_add_string(property, "type", kinds[parameter->kind].type);
        json_add_string(property, "description", parameter->description);
        if (parameter->kind == KIND_COUNT)
            json_add_count(property, "minimum", 1);
        if (parameter->kind == KIND_STEPS)
            describe_parameters(step_parameters, cJSON_AddObjectToObject(property, "items"));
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
        describe_parameters(tool->parameters, cJSON_AddObjectToObject(entry, "inputSchema"));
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

static bool fits(enum parameter_kind kind, const cJSON *value)
{
    uint64_t count;
    if (kind == KIND_TEXT)
        return cJSON_IsString(value);
    if (kind == KIND_STEPS)
        return cJSON_IsArray(value);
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
