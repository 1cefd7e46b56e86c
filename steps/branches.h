/* steps/branches.h: every branch that a script can take, as its commands succeed or fail.
 * Each branch follows both the shell and an agent who sends steps. A step is right only if one `when` picks
 * just the branches in which the shell would run that command. */
#ifndef SAFESH_STEPS_BRANCHES_H
#define SAFESH_STEPS_BRANCHES_H

#include "gate/request.h"

/* A shell's state, newest first: variables, PWD among them, and options under names such as "-e". Equal
 * states are one object. */
struct binding {
    const char *name, *value; /* A NULL value is unknown. */
    bool exported;
    const struct binding *older;
};

struct branch {
    const struct binding *state;
    const char *missing; /* A folder that `cd` did not find, so a step there fails and does nothing. */
    unsigned paused_by;  /* The construct that the shell is skipping to the end of; 0 while it runs. */
    bool ok;             /* The shell's $? is 0. */
    bool step_ok, step_ran;
};

struct branches {
    VEC_FIELDS(struct branch);
    struct arena *arena;
    VEC(const struct binding *) bindings;
};

/* Each branch in which the shell is running. */
#define BRANCHES_EACH_LIVE(branch, branches) \
    VEC_EACH (branch, branches)              \
        if (!(branch)->paused_by)

const struct binding *binding_find(const struct binding *state, const char *name);
/* NULL if it is unset or unknown. */
const char *binding_value(const struct binding *state, const char *name);
const struct binding *branches_bind(struct branches *branches, struct binding binding);
/* In each live branch. */
void branches_set(struct branches *branches, const char *name, const char *value);
void branches_set_status(struct branches *branches, bool ok);

bool branches_any_live(const struct branches *branches);
/* Pauses the live branches whose status is `ok`. */
void branches_pause(struct branches *branches, bool ok, unsigned construct);
void branches_resume(struct branches *branches, unsigned construct);

/* Finds the condition for a step in `cwd`, trying `*when` first, and moves on past it. False if none fits. */
bool branches_step(struct branches *branches, const char *cwd, bool can_fail, enum when *when);

#endif
