/* run/call.h: one call of an agent: a single request, a list of steps, or `safesh continue ID`.
 *
 * A list is only a way to send several requests at once. Each step goes through run_request by itself, when
 * its time has come, so it is judged in the state that the steps before it left, and has its own id.
 *
 *     for (struct step_result *step; (step = call_next(&call));) {
 *         step->run.out = ...;
 *         call_submit(&call, step);
 *     }
 */
#ifndef SAFESH_RUN_CALL_H
#define SAFESH_RUN_CALL_H

#include "run/output/steps.h"
#include "run/run.h"

struct call_input {
    struct request request; /* Beside `steps` it has no command, and only defaults for them. */
    struct steps steps;
};

struct agent_call {
    struct arena *arena;
    const struct session *session;
    const char *cwd; /* What the steps' own folders start from. */
    bool is_list;
    bool wants_json; /* It was `safesh continue ID --json`. */
    struct step_results results;
    size_t next;
    bool failed;  /* The last step that ran. */
    bool skipped; /* The step before `next`. */
    bool over;
};

/* `input` borrows from `object`, a request that may have `steps`. */
MUST_CHECK bool call_input_from_json(struct arena *arena, const cJSON *object, struct call_input *input,
                                     struct error *error);
/* The same from a file's text, which is a list or a whole request. Other fields of `input` are kept. */
MUST_CHECK bool call_input_from_text(struct arena *arena, const struct text *text, struct call_input *input,
                                     struct error *error);

/* False if the input makes no sense, and then nothing ran. */
MUST_CHECK bool call_open(struct arena *arena, const struct session *session, const struct call_input *input,
                          struct agent_call *call, struct error *error);
/* The next step whose condition holds, or NULL. The caller gives its `run` the sinks and the input. */
struct step_result *call_next(struct agent_call *call);
/* Judges and runs it. A refusal's steps, or else the rest of a list that is held, are stored under its id. */
void call_submit(struct agent_call *call, struct step_result *step);

#endif
