/* store/queue.h: who may start and who must stop, given a queue file with one's own entry. No I/O. */
#ifndef SAFESH_STORE_QUEUE_H
#define SAFESH_STORE_QUEUE_H

#include "store/queue_file.h"

enum { QUEUE_THROTTLE_SECONDS = 300 };

struct obstacle {
    enum { OBSTACLE_BUSY, OBSTACLE_TURN, OBSTACLE_SLOTS, OBSTACLE_THROTTLE, OBSTACLE_NONE } kind;
    struct queue_entry holder; /* Of the turn. Zero if it is between two holders. */
};

/* `now` is in seconds since the epoch. */
struct obstacle queue_obstacle(const struct queue_file *queue_file, uint64_t concurrent, int64_t now);
void queue_note_stop(struct queue_file *queue_file, int64_t now);

uint64_t queue_memory(const struct queue_file *queue_file);
bool queue_is_largest(const struct queue_file *queue_file);

#endif
