#include "run/output/messages.h"

#include "base/quote.h"
#include "base/utf8.h"
#include "run/output/trim.h"

#include <inttypes.h>
#include <string.h>

enum { REASON_MAX_BYTES = 1000, EXCERPT_MAX_BYTES = 60, STEP_MAX_BYTES = 160 };

const char *message_shorten(struct arena *arena, const char *bytes, size_t length, size_t limit)
{
    if (length <= limit)
        return arena_copy(arena, bytes, length);
    size_t head = limit / 2, tail = length - limit / 2;
    while (head > 0 && utf8_continues(bytes[head]))
        head--;
    while (tail < length && utf8_continues(bytes[tail]))
        tail++;
    return arena_printf(arena, "%.*s...%.*s", (int)head, bytes, (int)(length - tail), bytes + tail);
}

const char *message_reason(struct arena *arena, const char *reason)
{
    return message_shorten(arena, reason, strlen(reason), REASON_MAX_BYTES);
}

static const char *point_at(struct arena *arena, const char *line, struct span span)
{
    size_t column = 1;
    for (size_t i = 0; i < span.start; i++)
        column += !utf8_continues(line[i]);
    return arena_printf(arena, "at column %zu: %s", column,
                        message_shorten(arena, line + span.start, span.end - span.start, EXCERPT_MAX_BYTES));
}

const char *message_of_step(const struct steps *steps, const struct step *step)
{
    static const char *const conditions[] = {[WHEN_ALWAYS] = "then",
                                             [WHEN_SUCCESS] = "if ok",
                                             [WHEN_FAILURE] = "if failed",
                                             [WHEN_PIPED] = "if that ran"};
    /* Steps that are piped from one that always runs always run too. */
    const struct step *source = step;
    while (source > steps->items && source->when == WHEN_PIPED)
        source--;
    if (step == steps->items)
        return "run";
    return conditions[source->when == WHEN_ALWAYS || source->when == WHEN_PIPED ? WHEN_ALWAYS : step->when];
}

const char *message_of_step_text(struct arena *arena, const struct run *run, const char *text)
{
    return run && run->continuation ? message_shorten(arena, text, strlen(text), STEP_MAX_BYTES) : text;
}

static void add_steps(struct arena *arena, const struct steps *steps, const struct run *run,
                      struct strings *lines)
{
    VEC_EACH (step, steps)
        strings_add(arena, lines,
                    arena_printf(arena, "%s: %s", message_of_step(steps, step),
                                 message_of_step_text(arena, run, step->request.command)));
    if (!steps->count && !(run && run->continuation))
        strings_add(arena, lines, "these steps need `cwd` or `stdin`, which --json shows");
}

static struct strings refusal_lines(struct arena *arena, const struct request *request,
                                    const struct verdict *verdict, const struct run *run)
{
    const char *held_as = run && run->held ? run->id : NULL;
    struct strings lines = {0};
    const struct finding *finding = &verdict->finding;
    if (finding->decision == DECISION_ALLOW)
        return lines;
    strings_add(
        arena, &lines,
        arena_printf(arena, "refused (%s): %s", finding->code, message_reason(arena, finding->reason)));
    if (run && run->continuation == CONTINUE_NEXT)
        strings_add(arena, &lines,
                    arena_printf(arena, "send `safesh continue %s` to run the steps in one call", run->id));
    if (verdict->next.count)
        add_steps(arena, &verdict->next_lines, run, &lines);
    else if (verdict->span.start < verdict->span.end && verdict->span.end <= request->command_length)
        strings_add(arena, &lines, point_at(arena, request->command, verdict->span));
    if (held_as)
        strings_add(
            arena, &lines,
            arena_printf(arena, "held: the user can run `safesh approve %s`; go on with other work meanwhile",
                         held_as));
    else if (equals(finding->code, "package.unreviewed"))
        strings_add(arena, &lines, "`check` reviews nothing; a run does that first, and goes on if all pass");
    else if (finding->decision == DECISION_ASK)
        strings_add(arena, &lines, "only the user can allow this; go on with other work meanwhile");
    if (run && run->continuation == CONTINUE_REST)
        strings_add(arena, &lines,
                    arena_printf(arena,
                                 "once it is approved, `safesh continue %s` runs it and the steps after it",
                                 run->id));
    return lines;
}

struct strings message_of_verdict(struct arena *arena, const struct request *request,
                                  const struct verdict *verdict)
{
    return refusal_lines(arena, request, verdict, NULL);
}

const char *message_of_log_failure(struct arena *arena, const struct run *run)
{
    return run->log_failure ? arena_printf(arena, "the audit log is incomplete: %s", run->log_failure) : NULL;
}

const char *message_of_left_running(struct arena *arena, uint64_t processes)
{
    return arena_printf(arena,
                        "ended %" PRIu64 " process%s that the command left running; to keep a server, set "
                        "`background`, or send `safesh --background -c 'COMMAND'`",
                        processes, processes == 1 ? "" : "es");
}

/* A reason stands alone in JSON, so most open with the word that this line has already. */
static const char *stop_line(struct arena *arena, const struct outcome *outcome)
{
    const char *reason = outcome->limit_reason;
    if (starts_with(reason, "stopped")) {
        reason += strlen("stopped");
        reason += strspn(reason, ", ");
    }
    return arena_printf(arena, "stopped (%s): %s", outcome->limit_code, reason);
}

struct strings message_of_run(struct arena *arena, const struct run *run)
{
    struct strings lines = refusal_lines(arena, run->request, &run->verdict, run);
    const struct outcome *outcome = &run->outcome;
    if (outcome->limit_code)
        strings_add(arena, &lines, stop_line(arena, outcome));
    if (run->tail_cut)
        strings_add(arena, &lines,
                    arena_printf(arena, "tail keeps only the last %d KiB; redirect to a file for more",
                                 TRIM_TAIL_MAX_BYTES / 1024));
    strings_extend(arena, &lines, &run->notes);
    return lines;
}

struct strings message_of_run_and_log(struct arena *arena, const struct run *run)
{
    struct strings lines = message_of_run(arena, run);
    if (run->log_failure)
        strings_add(arena, &lines, message_of_log_failure(arena, run));
    return lines;
}

const char *message_line(struct arena *arena, const char *message)
{
    return arena_printf(arena, "safesh: %s\n", quote_visible(arena, message));
}

void message_say(struct sink sink, const char *message)
{
    ARENA_SCOPED(arena);
    const char *line = message_line(&arena, message);
    (void)sink.write(sink.context, line, strlen(line));
}
