/* run/builtins/builtin.h: the commands that safesh carries out itself, for the user and the agent alike.
 *
 * The agent sends `safesh undo 12` as a request: the gate parses it into a builtin_call, and it is logged
 * like any other. The user types the same words in a terminal, and they come through run_for_user. Either way
 * the command runs inside safesh, outside the sandbox, so it must itself keep the agent from what the sandbox
 * would: `reply->for_agent` says when.
 *
 * Each command is a function in a file of its name, with a row in builtin.c. It answers through reply.h,
 * which escapes whatever a terminal would act on, and returns an exit status. timeline.h joins the audit log
 * with the journal, listing.h prints paths, and diff.h compares the versions of a file. */
#ifndef SAFESH_RUN_BUILTINS_BUILTIN_H
#define SAFESH_RUN_BUILTINS_BUILTIN_H

#include "run/builtins/reply.h"
#include "store/approvals.h"
#include "store/jobs.h"

/* Whether the call changes the workspace, and so needs an id. */
bool builtin_changes(const struct builtin_call *call);
/* Carries out `reply->call`. It and the commands return an exit status. */
int builtin_run(const struct reply *reply);

int builtin_diff(const struct reply *reply);
int builtin_gc(const struct reply *reply);
int builtin_jobs(const struct reply *reply);
int builtin_log(const struct reply *reply);
int builtin_note(const struct reply *reply);
int builtin_pending(const struct reply *reply);
int builtin_request(const struct reply *reply);
int builtin_show(const struct reply *reply);
int builtin_stop(const struct reply *reply);
int builtin_undo(const struct reply *reply);
int builtin_wait(const struct reply *reply);

/* An entry as `pending` shows it. */
struct strings pending_lines(struct arena *arena, const struct approval *entry);

/* Expires safesh's temporary files, if that was last done over a day ago. Otherwise it costs one stat. */
void gc_daily(const struct session *session);

/* The job that the call's one operand names. */
MUST_CHECK bool jobs_find(const struct reply *reply, struct job *job, struct error *error);
/* If request `id` is a job, gives `record` a member `job` with its state and output: the last `lines`, unless
 * the call says how many. */
MUST_CHECK bool jobs_describe(const struct reply *reply, const char *id, uint64_t lines, cJSON *record,
                              struct error *error);
/* Prints that member, if it is there. */
void jobs_print(const struct reply *reply, const cJSON *record, bool output_first);

#endif
