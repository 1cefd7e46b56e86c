/* run/run.h: takes one request from verdict to result. Prints nothing: its caller supplies the sinks. */
#ifndef SAFESH_RUN_RUN_H
#define SAFESH_RUN_RUN_H

#include "exec/exec.h"
#include "run/packages/vet_process.h"
#include "run/session.h"

struct run;
/* Takes an allowed and logged request to its end. */
typedef bool run_completion(struct arena *arena, struct run *run, struct error *error);

struct run {
    /* The caller sets these. */
    const struct session *session;
    const struct request *request;
    int input_fd; /* Standard input if the request brings none, or -1. */
    struct sink out, err;
    /* If set, it is handed a program's completion, to call in another process. */
    bool (*detach)(struct arena *arena, struct run *run, run_completion *complete, struct error *error);

    /* run_request sets these. */
    struct verdict verdict;
    struct reviews reviews; /* Of the packages that were not recognised. */
    const char *id;         /* In the audit log. If `held`, the id under which it was first asked. */
    bool held;              /* It waits for `safesh approve` with that id. */
    struct strings notes;   /* More to tell the agent, such as why the sandbox made the command fail. */
    bool by_user;           /* It came through run_for_user. */
    bool ran;
    struct reviews late_reviews;  /* Of versions that its tool took in place of the reviewed ones. */
    struct outcome outcome;       /* If it ran. */
    struct entry_summary changes; /* What the journal recorded of it. */
    bool tail_cut;                /* The lines that `tail` asked for were too long to keep. */
    const char *log_failure;      /* Why a refusal or a command's end is missing from the log. */
};

/* False if safesh could not work, and then nothing ran. A refusal is a result, not a failure. */
MUST_CHECK bool run_request(struct arena *arena, struct run *run, struct error *error);
/* A built-in command that the user gave, which no gate judges. One that changes anything is logged, as the
 * request's `command`. */
MUST_CHECK bool run_for_user(struct arena *arena, struct run *run, const struct builtin_call *call,
                             struct error *error);
int run_status(const struct run *run);

#endif
