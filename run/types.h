/* run/types.h: a session, and one request's state on its way through run/. */
#ifndef SAFESH_RUN_TYPES_H
#define SAFESH_RUN_TYPES_H

#include "base/json.h"
#include "exec/exec.h"
#include "gate/gate.h"
#include "secrets/secrets.h"
#include "undo/journal/refs.h"

struct session_options {
    struct config_options config;
    const char *workspace; /* NULL to find it. */
    const char *server;    /* See struct session. */
};

/* What every request of one invocation shares. `gate` points at the other members, so never copy one. */
struct session {
    struct session_options options;
    struct config config;
    struct view view;
    struct gate gate;
    const char *server; /* Unique to the MCP server that takes these requests, or NULL. */
};

/* The verdict on one package. */
struct review {
    struct package package;
    struct finding finding;
    const char *version; /* Set if it allows, unless the user decided. */
    const char *pin;     /* The version or range that the gate may write into the command, or NULL. */
    const char *use;     /* A better name@version, or NULL. */
    const cJSON *answer; /* All that safesh-vet said, or NULL if that was no verdict. */
    bool by_user;
    bool not_needed; /* The resolver left it out, so it was not reviewed. */
};

struct reviews {
    VEC_FIELDS(struct review);
    struct packages discovered; /* Direct dependencies that the tool would add by itself. */
    const struct lock *checked; /* All that was checked for malware, or NULL. */
    const struct seed *seed;    /* The lock file that holds the command to what was reviewed, or NULL. */
    const char *const *hold;    /* Variables that hold it to what its resolver chose, or NULL. */
    const char *unchecked;      /* Why an install goes on without that check, or NULL. */
};

enum { LOST_MAX_PATHS = 100 };

/* Work that only the journal still has: see lost.h. */
struct lost_work {
    const char *what; /* As a phrase. NULL if nothing was lost. */
    uint64_t files, bytes;
    struct strings paths;   /* Of the first files, from the workspace. */
    struct strings commits; /* The newest of each ref, and stashes. */
};

struct run;
/* Takes an allowed and logged request to its end. */
typedef bool run_completion(struct arena *arena, struct run *run, struct error *error);

struct run {
    /* The caller sets these. */
    const struct session *session;
    const struct request *request;
    int input_fd;  /* Standard input if the request brings none, or -1. */
    bool unmasked; /* Its output goes to no reader, as when `edit` loads a file. */
    struct sink out, err;
    const char *label; /* What to call it, if it stands for a file tool and nobody typed its command. */
    /* For a call of a client's own tool. `call` pairs the hook's two messages; `parents` are pids. */
    struct {
        const char *client, *name, *call, *parents;
    } file_tool;
    /* If set, it is handed a program's completion, to call in another process. */
    bool (*detach)(struct arena *arena, struct run *run, run_completion *complete, struct error *error);

    /* run_request sets these. */
    struct secrets *secrets;
    struct verdict verdict;
    struct reviews reviews; /* Of the packages that were not recognised. */
    const char *id;         /* In the audit log. If `held`, the id under which it was first asked. */
    bool approved;          /* The gate asked, and the user has said yes. */
    bool held;              /* It waits for `safesh approve` with that id. */
    bool held_before;       /* The same question was waiting already. */
    bool by_user;           /* It came through run_for_user. */
    bool ran;
    bool started_job;     /* It goes on in the background, and so has no outcome yet. */
    bool tail_cut;        /* The lines that `tail` asked for were too long to keep. */
    struct strings notes; /* More to tell the agent, such as why the sandbox made the command fail. */
    /* What `safesh continue` with that id runs: the verdict's steps, or a list from this held step on. */
    enum continuation { CONTINUE_NOTHING, CONTINUE_NEXT, CONTINUE_REST } continuation;
    struct outcome outcome;       /* If it ran. */
    struct entry_summary changes; /* What the journal recorded of it. */
    struct ref_changes refs;
    struct lost_work lost;
    const char *output_end;  /* The last lines of a build or a test that failed. */
    const char *log_failure; /* Why a refusal or a command's end is missing from the log. */
};

#endif
