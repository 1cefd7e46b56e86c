/* exec/traps.h: serves the seccomp listener, at which each change to a file waits for an answer. */
#ifndef SAFESH_TRAPS_H
#define SAFESH_TRAPS_H

#include "exec/exec.h"
#include "exec/lookup.h"

struct traps {
    const struct execution *execution;
    struct lookup lookup;
    int listener;        /* -1 until the launcher has sent it. */
    const char *refusal; /* The first that needs words. */
};

struct traps traps_open(struct arena *arena, const struct execution *execution);
/* Takes `listener` over. */
void traps_listen(struct traps *traps, int listener);
/* Answers one call. The listener must be readable. */
void traps_serve(struct traps *traps);
/* Every call that is trapped from now on fails. */
void traps_close(struct traps *traps);

#endif
