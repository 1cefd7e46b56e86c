/* run/builtins/builtin.h: the commands that safesh carries out itself, for the user and the agent alike. */
#ifndef SAFESH_RUN_BUILTINS_BUILTIN_H
#define SAFESH_RUN_BUILTINS_BUILTIN_H

#include "run/builtins/reply.h"

/* Whether the call changes the workspace, and so needs an id. */
bool builtin_changes(const struct builtin_call *call);
/* Carries out `reply->call`. It and the commands return an exit status. */
int builtin_run(const struct reply *reply);

int builtin_gc(const struct reply *reply);
int builtin_jobs(const struct reply *reply);
int builtin_log(const struct reply *reply);
int builtin_show(const struct reply *reply);
int builtin_stop(const struct reply *reply);
int builtin_undo(const struct reply *reply);

#endif
