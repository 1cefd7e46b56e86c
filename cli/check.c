/* cli/check.c: `safesh check`, for one command or a batch. */
#include "base/arena.h"
#include "base/memory.h"
#include "cli/cli.h"
#include "run/approval.h"
#include "run/git_queries.h"
#include "run/output/json.h"
#include "run/output/messages.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINES_MAX_BYTES = 1 << 20, CHUNK_BYTES = 1 << 20 };

enum line_status { LINE_FAILED, LINE_END, LINE_TOO_LONG, LINE_WHOLE };

/* Reads stdin line by line in fixed memory. */
struct lines {
    char *buffer;
    size_t start, end; /* What is read but not yet handed out. */
    bool at_end;
    bool fresh; /* The last line needed a read(), so cached answers may be older than it. */
};

static struct lines lines_open(struct arena *arena)
{
    char *buffer = memory_resize(NULL, LINES_MAX_BYTES + CHUNK_BYTES);
    arena_defer(arena, free, buffer);
    return (struct lines){.buffer = buffer};
}

static bool refill(struct lines *lines)
{
    memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->start = 0;
    if (fflush(stdout) != 0)
        return false;
    const ssize_t got = TEMP_FAILURE_RETRY(read(STDIN_FILENO, lines->buffer + lines->end, CHUNK_BYTES));
    if (got < 0)
        return false;
    lines->end += (size_t)got;
    lines->at_end = got == 0;
    lines->fresh = true;
    return true;
}

/* A line comes without its newline, and is valid until the next call. An oversized one is read and dropped.
 * Flushes stdout before it blocks, since the writer may be waiting for a verdict. */
static enum line_status lines_next(struct lines *lines, const char **line, size_t *length)
{
    lines->fresh = false;
    for (bool too_long = false;;) {
        const size_t held = lines->end - lines->start;
        *line = lines->buffer + lines->start;
        const char *newline = memchr(*line, '\n', held);
        *length = newline ? (size_t)(newline - *line) : held;
        too_long |= *length > LINES_MAX_BYTES;
        if (newline || lines->at_end) {
            lines->start += newline ? *length + 1 : held;
            if (too_long)
                return LINE_TOO_LONG;
            return held > 0 ? LINE_WHOLE : LINE_END;
        }
        if (too_long)
            lines->start = lines->end;
        if (!refill(lines))
            return LINE_FAILED;
    }
}

struct judged_call {
    const struct request *request;
    struct verdict verdict; /* For a list, that of its first refused step, or else of its last. */
    cJSON *steps;           /* For a list, each step's verdict. */
};

/* None of the steps runs, so each is judged in the present state. */
static bool judge_call(struct arena *arena, const struct session *session, const struct agent_call *call,
                       struct judged_call *judged, struct error *error)
{
    judged->steps = call->is_list ? json_own(arena, cJSON_CreateArray()) : NULL;
    judged->verdict.finding.decision = DECISION_ALLOW;
    VEC_EACH (step, &call->results) {
        struct verdict verdict = {0};
        const struct request *request = builtin_unwrap_job(arena, &step->step.request);
        if (!approval_judge(arena, session, request, &verdict, error))
            return false;
        if (judged->steps)
            cJSON_AddItemToArray(judged->steps, cJSON_Duplicate(verdict_to_json(arena, &verdict), true));
        if (judged->verdict.finding.decision == DECISION_ALLOW)
            *judged = (struct judged_call){request, verdict, judged->steps};
    }
    return true;
}

static void print_verdict(struct arena *arena, const struct judged_call *judged)
{
    cJSON *object = verdict_to_json(arena, &judged->verdict);
    if (judged->steps)
        cJSON_AddItemReferenceToObject(object, "steps", judged->steps);
    puts(json_print(arena, object));
}

static int check_one(struct arena *arena, const struct session *session, const struct options *options)
{
    struct call_input input;
    struct agent_call call;
    struct judged_call judged = {0};
    struct error error;
    if (!cli_read_call(arena, options, &input, &error) || !call_open(arena, session, &input, &call, &error) ||
        !judge_call(arena, session, &call, &judged, &error))
        return cli_fail("%s", error.text);
    if (options->json) {
        print_verdict(arena, &judged);
    } else {
        const struct strings messages = message_of_verdict(arena, judged.request, &judged.verdict);
        cli_say_all(&messages);
    }
    return judged.verdict.finding.decision == DECISION_ALLOW ? 0 : STATUS_REFUSED;
}

static bool judge_line(struct arena *arena, const struct session *session, const char *line, size_t length,
                       struct judged_call *judged, struct error *error)
{
    struct error cause;
    struct call_input input;
    struct agent_call call;
    const cJSON *object = json_parse_object(arena, line, length, &cause);
    if (object && call_input_from_json(arena, object, &input, &cause) &&
        call_open(arena, session, &input, &call, &cause))
        return judge_call(arena, session, &call, judged, error);
    judged->verdict.finding = (struct finding){
        DECISION_DENY, "syntax.request", arena_printf(arena, "the request is malformed: %s", cause.text)};
    return true;
}

static struct finding refuse_long_line(struct arena *arena)
{
    return (struct finding){
        DECISION_DENY, "limit.request",
        arena_printf(arena, "the request is longer than the limit of %d bytes", LINES_MAX_BYTES)};
}

/* Lines that arrive together share git's answers, so no answer is older than the line that it serves. */
static int check_batch(struct arena *arena, struct session *session)
{
    session->gate.facts = facts_remembered();
    struct lines lines = lines_open(arena);
    const char *line;
    size_t length;
    for (enum line_status status; (status = lines_next(&lines, &line, &length)) != LINE_END;) {
        ARENA_SCOPED(scratch);
        struct judged_call judged = {0};
        struct error error;
        if (status == LINE_FAILED) /* `main` names a failure of standard output. */
            return ferror(stdout) ? STATUS_BROKEN
                                  : cli_fail("cannot read standard input: %s", strerror(errno));
        if (lines.fresh)
            facts_forget();
        if (status == LINE_TOO_LONG)
            judged.verdict.finding = refuse_long_line(&scratch);
        else if (!judge_line(&scratch, session, line, length, &judged, &error))
            return cli_fail("%s", error.text);
        print_verdict(&scratch, &judged);
    }
    return 0;
}

int cli_check(struct arena *arena, const struct options *options)
{
    struct session session;
    struct error error;
    if (!session_open(arena, &options->session, &session, &error))
        return cli_fail("%s", error.text);
    return options->batch ? check_batch(arena, &session) : check_one(arena, &session, options);
}
