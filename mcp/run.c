#include "mcp/run.h"

#include "base/quote.h"
#include "run/output/json.h"
#include "run/output/messages.h"
#include "run/output/overflow.h"

#include <string.h>

enum { HEADING_BYTES = 80 };

/* The output of all steps goes to one overflow, so a list's result is no longer than one command's. */
struct transcript {
    struct overflow overflow;
    struct sink sink;
    bool within_line;
};

static bool transcript_write(void *context, const char *bytes, size_t length)
{
    struct transcript *transcript = context;
    if (length)
        transcript->within_line = bytes[length - 1] != '\n';
    return transcript->sink.write(transcript->sink.context, bytes, length);
}

static void transcript_add_lines(struct transcript *transcript, const char *lines)
{
    transcript_write(transcript, "\n", transcript->within_line);
    transcript_write(transcript, lines, strlen(lines));
}

struct tool_result tool_failure(struct arena *arena, const char *cause)
{
    return (struct tool_result){arena_printf(arena, "safesh: failed: %s", quote_visible(arena, cause)),
                                .failed = true};
}

/* Each step is the arguments of a call, where the command line's message has a line for -c. */
static void add_steps(struct text *text, const struct run *run)
{
    VEC_EACH (step, &run->verdict.next) {
        struct request shown = step->request;
        shown.command = message_of_step_text(text->arena, run, shown.command);
        shown.input = shown.input ? message_of_step_text(text->arena, run, shown.input) : NULL;
        cJSON *arguments = json_object(text->arena);
        request_add_json(arguments, &shown);
        text_printf(text, "%s: %s\n", message_of_step(&run->verdict.next, step),
                    json_print(text->arena, arguments));
    }
}

static const char *messages_of(struct arena *arena, const struct step_result *step)
{
    if (step->failure)
        return arena_printf(arena, "%s\n", tool_failure(arena, step->failure).text);
    struct run stepless = step->run;
    if (step->run.verdict.next.count) {
        stepless.verdict.next = (struct steps){0};
        stepless.verdict.span = (struct span){0};
    }
    const struct strings messages = message_of_run_and_log(arena, &stepless);
    struct text text = {.arena = arena};
    VEC_EACH (message, &messages)
        text_add(&text, message_line(arena, *message));
    add_steps(&text, &step->run);
    return text_string(&text);
}

static const char *heading_of(struct arena *arena, const struct agent_call *call,
                              const struct request *request)
{
    struct secrets *secrets = secrets_open(arena, &call->session->config, &call->session->view);
    const char *masked = secrets_mask(secrets, arena, request->command);
    const char *command = message_shorten(arena, masked, strlen(masked), HEADING_BYTES);
    return arena_printf(arena, "[%zu] %s\n", call->next, quote_visible(arena, command));
}

/* Gives the last step that was tried, or NULL. Its messages are left out, so that no cut can take them. */
static struct step_result *run_steps(struct agent_call *call, struct transcript *transcript)
{
    struct step_result *last = NULL;
    for (struct step_result *step; (step = call_next(call)); last = step) {
        if (last)
            transcript_add_lines(transcript, messages_of(call->arena, last));
        if (call->is_list)
            transcript_add_lines(transcript, heading_of(call->arena, call, &step->step.request));
        step->run.out = step->run.err = (struct sink){transcript_write, transcript};
        call_submit(call, step);
    }
    return last;
}

struct tool_result mcp_run(struct arena *arena, const struct session *session, const struct call_input *input)
{
    struct agent_call call;
    struct error error;
    if (!call_open(arena, session, input, &call, &error))
        return tool_failure(arena, error.text);
    struct transcript *transcript = ARENA_NEW(arena, struct transcript);
    transcript->sink = overflow_open(arena, &transcript->overflow, session);
    struct step_result *last = run_steps(&call, transcript);
    if (!call.is_list && last->failure)
        return tool_failure(arena, last->failure);
    struct text text = {.arena = arena};
    text_printf(&text, "%s%s", overflow_text(arena, &transcript->overflow),
                transcript->within_line ? "\n" : "");
    text_add(&text, last ? messages_of(arena, last) : "");
    if (call.is_list)
        text_printf(&text, "%s\n", steps_summary(arena, &call.results));
    const int status = steps_status(&call.results);
    if (last && last->run.started_job)
        text_printf(&text, "job %s started: the `jobs` tool waits for it, gives its output and stops it",
                    last->run.id);
    else if (call.is_list || last->run.ran)
        text_printf(&text, "exit status %d", status);
    return (struct tool_result){text_string(&text), status != 0, .run = last ? &last->run : NULL};
}
