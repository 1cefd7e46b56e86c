/* undo/journal/peers.h: how recorders that run at the same time learn of each other, without a system call.
 */
#ifndef SAFESH_UNDO_JOURNAL_PEERS_H
#define SAFESH_UNDO_JOURNAL_PEERS_H

#include "base/table.h"
#include "undo/journal/journal.h"

struct peers {
    struct counters *counters; /* Mapped from a file of the journal. */
    uint32_t tag;              /* This recorder's. */
    uint32_t events;           /* The starts and ends that it knows of. */
};

/* Counts as a start. The mapping lasts until the arena is released. */
MUST_CHECK bool peers_join(struct arena *arena, const struct journal *journal, struct peers *peers,
                           struct error *error);
/* Takes up the tag of a recorder that was suspended. That counts as no start. */
MUST_CHECK bool peers_rejoin(struct arena *arena, const struct journal *journal, uint32_t tag,
                             struct peers *peers, struct error *error);
void peers_leave(struct peers *peers);
/* Whether another request has started or ended since the last call. */
bool peers_changed(struct peers *peers);

/* Whether nobody has claimed a path since this recorder did. Paths share places, so a no can be mistaken. */
bool peers_holds(const struct peers *peers, struct key path);
void peers_claim(struct peers *peers, struct key path);

/* A large file is renamed without a copy, so it must not arrive between another request's look at a path and
 * its write there. The kernel does not tell when a call is done, so the two are kept apart in time. */
enum passage { PASSAGE_WRITE, PASSAGE_ARRIVAL };

/* Says that such a call is about to go on. If another request's call of the other kind came too close to
 * `since_ms`, a monotonic time, it waits for that and is false: look again. */
bool peers_try_pass(struct peers *peers, struct key path, enum passage passage, uint64_t since_ms);

#endif
