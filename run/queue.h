/* run/queue.h: one command's place among all of the user's. docs/reference/limits.md has the rules. */
#ifndef SAFESH_RUN_QUEUE_H
#define SAFESH_RUN_QUEUE_H

#include "run/types.h"

struct queue_ticket {
    struct queue_file *queue_file; /* NULL unless it has an entry. */
    const struct limits *limits;
    bool waited;
    const char *refusal; /* Why it gave up waiting, or NULL. */
};

/* Starts as `{0}`, and gives up its slot and turn when its scope ends. */
#define QUEUE_TICKET_SCOPED(name) __attribute__((cleanup(queue_leave))) struct queue_ticket name = {0}

/* Waits until the allowed `run` may start, or sets `refusal`. False, with errno, if the queue is unusable. */
MUST_CHECK bool queue_enter(struct arena *arena, const struct run *run, struct queue_ticket *ticket,
                            struct error *error);
/* Tells those who wait for its turn the id that it has now. */
void queue_name(struct queue_ticket *ticket, const char *id);
/* Enforces `limits.memory_total`. */
struct memory_callback queue_memory_callback(struct queue_ticket *ticket);
/* Its processes are gone. It keeps its slot and turn. */
void queue_settle(struct queue_ticket *ticket, const struct outcome *outcome);
void queue_leave(struct queue_ticket *ticket);

#endif
