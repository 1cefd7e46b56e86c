/* undo/journal/peers.h: how recorders that run at the same time learn of each other, and keep their calls
 * apart.
 */
#ifndef SAFESH_UNDO_JOURNAL_PEERS_H
#define SAFESH_UNDO_JOURNAL_PEERS_H

#include "base/table.h"
#include "undo/journal/journal.h"

#include <sys/types.h>

enum { PEERS_THREAD_BITS = 6, PEERS_CLAIMS = 4095 };

struct peers {
    struct counters *counters; /* Mapped from a file of the journal. */
    uint32_t tag;              /* This recorder's. */
    uint32_t events;           /* The starts and ends that it knows of. */
    int fd;                    /* On that file, for its locks. */
    bool has_locks, has_all, has_arrival;
    uint32_t waits;                         /* The shared count at its start. */
    unsigned char own_claims[PEERS_CLAIMS]; /* What became of this recorder's claim on each slot. */
    uint64_t lock_count;
    struct thread_lock {
        pid_t thread;
        off_t offset;
    } locks[1 << PEERS_THREAD_BITS]; /* The last of each thread. One that is crowded out stays locked. */
};

/* Counts as a start. The mapping lasts until the arena is released. */
MUST_CHECK bool peers_join(struct arena *arena, const struct journal *journal, struct peers *peers,
                           struct error *error);
/* Takes up the tag of a recorder that was suspended. That counts as no start. */
MUST_CHECK bool peers_rejoin(struct arena *arena, const struct journal *journal, uint32_t tag,
                             struct peers *peers, struct error *error);
void peers_leave(struct peers *peers);
/* Makes the others save their paths afresh, as a start or an end does. */
void peers_announce(struct peers *peers);
/* Whether another request has done one of these since the last call. */
bool peers_changed(struct peers *peers);

/* Whether nobody has claimed a path since this recorder did. Paths share slots, so a no can be mistaken. */
bool peers_holds(const struct peers *peers, struct key path);
/* Whether nobody has claimed it since this recorder first did, even if it has claimed it back since. */
bool peers_always_held(const struct peers *peers, struct key path);
void peers_claim(struct peers *peers, struct key path);

/* What is renamed without a copy must not arrive between another request's look at a path and its call there,
 * which would destroy it unsaved. So both hold a lock until their call is known to be done: an OFD lock on a
 * range that stands for the path and all below it. `name` is the path from the workspace. */

/* Before the look. It ends the thread's last call, and any rename. False, with errno, if it takes too long.
 */
MUST_CHECK bool peers_lock(struct peers *peers, pid_t thread, const char *name);
/* Before a rename to `name`. False if another request's call stays in the way. That is waited for only
 * briefly if what moves can be copied instead. */
bool peers_lock_arrival(struct peers *peers, const char *name, bool can_copy);
/* Once every call that was let through is done. */
void peers_unlock(struct peers *peers);

/* Held while a hard-linked file is replaced by its own copy. It waits for the holder. */
MUST_CHECK bool peers_lock_copying(const struct peers *peers);
void peers_unlock_copying(const struct peers *peers);

#endif
