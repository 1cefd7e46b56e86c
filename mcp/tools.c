#include "mcp/tools.h"

#include "base/quote.h"
#include "mcp/files.h"
#include "mcp/reader.h"
#include "run/job.h"
#include "run/output/json.h"
#include "run/output/messages.h"
#include "run/output/overflow.h"

#include <inttypes.h>

struct tool_result tool_failure(struct arena *arena, const char *cause)
{
    return (struct tool_result){arena_printf(arena, "safesh: failed: %s", quote_visible(arena, cause)),
                                .failed = true};
}

/* Each step is the arguments of a call, where the command line's wording has a line for -c. */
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
    if (job_was_started(run))
        text_printf(&text, "job %s started: the `jobs` tool gives its output and stops it", run->id);
    else if (run->ran)
        text_printf(&text, "exit status %d", run_status(run));
    return (struct tool_result){text_string(&text), run_status(run) != 0, run};
}

struct tool_result tool_run(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    struct request request;
    struct error error;
    return request_from_json(arguments, &request, &error) ? submit(arena, session, request)
                                                          : tool_failure(arena, error.text);
}

static struct tool_result of_file(struct files_result result)
{
    return (struct tool_result){result.text, result.failed, result.run};
}

struct tool_result tool_read(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    return of_file(files_read(arena, session, json_string(arguments, "path", ""),
                              json_count_of(arguments, "first"), json_count_of(arguments, "last")));
}

struct tool_result tool_write(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    return of_file(files_write(arena, session, json_string(arguments, "path", ""),
                               json_string(arguments, "content", "")));
}

struct tool_result tool_edit(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    return of_file(files_edit(arena, session, json_string(arguments, "path", ""),
                              json_string(arguments, "old", ""), json_string(arguments, "new", "")));
}

/* As the agent's own `safesh NAME [ID] [OPTION COUNT]`, so it is judged and logged like one. */
static struct tool_result builtin(struct arena *arena, const struct session *session, const char *name,
                                  const cJSON *id, const char *option, uint64_t count)
{
    struct text line = {.arena = arena};
    text_printf(&line, "safesh %s", name);
    uint64_t number;
    if (id && cJSON_IsString(id))
        text_printf(&line, " %s", id->valuestring);
    else if (json_count(id, &number))
        text_printf(&line, " %" PRIu64, number);
    if (count)
        text_printf(&line, " %s %" PRIu64, option, count);
    return submit(arena, session,
                  (struct request){.command = text_string(&line), .command_length = line.length});
}

struct tool_result tool_undo(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    return builtin(arena, session, "undo", json_member(arguments, "id"), NULL, 0);
}

struct tool_result tool_log(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    return builtin(arena, session, "log", NULL, "-n", json_count_of(arguments, "count"));
}

struct tool_result tool_jobs(struct arena *arena, const struct session *session, const cJSON *arguments)
{
    const cJSON *id = reader_id(arguments, "id");
    const char *action = json_string(arguments, "action", id ? "output" : "list");
    if (equals(action, "list"))
        return builtin(arena, session, "jobs", NULL, NULL, 0);
    if (id && equals(action, "output"))
        return builtin(arena, session, "show", id, "--tail", json_count_of(arguments, "tail"));
    if (id && equals(action, "stop"))
        return builtin(arena, session, "stop", id, NULL, 0);
    return tool_failure(arena, "`action` is list, or else output or stop with the job's `id`");
}
