/* run/queue.h: one command's place among all of the user's. docs/queue.md has the rules. */
#ifndef SAFESH_RUN_QUEUE_H
#define SAFESH_RUN_QUEUE_H

#include "run/run.h"

struct admission {
    struct roster *roster; /* NULL unless it has a seat. */
    const struct limits *limits;
    bool waited;
    const char *refusal; /* Why it gave up waiting, or NULL. */
};

/* Starts as `{0}`, and gives up its slot and turn when its scope ends. */
#define ADMISSION_SCOPED(name) __attribute__((cleanup(admission_leave))) struct admission name = {0}

/* Waits until the allowed `run` may start, or sets `refusal`. False, with errno, if the queue is unusable. */
MUST_CHECK bool admission_enter(struct arena *arena, const struct run *run, struct admission *admission,
                                struct error *error);
/* Tells those who wait for its turn the id that it has now. */
void admission_name(struct admission *admission, const char *id);
/* Enforces `limits.memory_total`. */
struct overseer admission_overseer(struct admission *admission);
/* Its processes are gone. It keeps its slot and turn. */
void admission_settle(struct admission *admission, const struct outcome *outcome);
void admission_leave(struct admission *admission);

#endif
