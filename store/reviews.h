/* store/reviews.h: one file per package under review: its lock says who asks, its text what was answered. */
#ifndef SAFESH_STORE_REVIEWS_H
#define SAFESH_STORE_REVIEWS_H

#include "base/json.h"

struct shared_review {
    const char *question; /* All that the answer depends on. */
    const char *answer;
    uint64_t time_ms; /* Since the epoch. */
};

/* `state` is the workspace's state folder. Closing the result gives up the claim. Negative on failure, with
 * EWOULDBLOCK while another process has it. */
MUST_CHECK int reviews_claim(const char *state, const char *package, struct error *error);
/* False if the claimed file holds no whole answer. */
MUST_CHECK bool reviews_read(struct arena *arena, int claim, struct shared_review *review);
MUST_CHECK bool reviews_write(int claim, const struct shared_review *review);

#endif
