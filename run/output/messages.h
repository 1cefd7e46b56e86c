/* run/output/messages.h: what safesh says of a request. Messages are raw: whoever shows one escapes it.
 *
 * A command's output flows through sinks (a function and its context), which this folder stacks: trim.h
 * applies `head` and `tail`, and capture.h or overflow.h keeps what a JSON or an MCP result has room for.
 * Memory is fixed, however much the command prints. mask.h comes first in that stack, so nothing after it
 * holds a secret value, and hints are made from masked text.
 *
 * To that output safesh adds its own lines: the refusal and its steps, the limit that stopped the command,
 * and a hint if the sandbox made it fail (hint.h). They are made here as text, and by json.h as fields.
 *
 * steps.h does the same for a list of steps, and plan_text.h writes a plan back as one line. */
#ifndef SAFESH_RUN_OUTPUT_MESSAGES_H
#define SAFESH_RUN_OUTPUT_MESSAGES_H

#include "run/types.h"

/* Nothing for an allowed request. */
struct strings message_of_verdict(struct arena *arena, const struct request *request,
                                  const struct verdict *verdict);
/* Nothing when all is well. */
struct strings message_of_run(struct arena *arena, const struct run *run);
/* The same, and then message_of_log_failure. */
struct strings message_of_run_and_log(struct arena *arena, const struct run *run);
const char *message_of_left_running(struct arena *arena, uint64_t processes);
/* NULL if the log has all of the run. */
const char *message_of_log_failure(struct arena *arena, const struct run *run);

/* When to send one of `steps`: "run", "then", "if ok" and so on. */
const char *message_of_step(const struct steps *steps, const struct step *step);
/* A step's command or input, which is cut short if `safesh continue` spares the agent typing it. */
const char *message_of_step_text(struct arena *arena, const struct run *run, const char *text);

/* A reason may quote a very long word: this leaves out the middle. */
const char *message_reason(struct arena *arena, const char *reason);
/* About `limit` bytes at most, with `...` in place of the middle. */
const char *message_shorten(struct arena *arena, const char *bytes, size_t length, size_t limit);

/* `message` as a whole line that is safe to show, and the same written to a sink. */
const char *message_line(struct arena *arena, const char *message);
void message_say(struct sink sink, const char *message);

#endif
