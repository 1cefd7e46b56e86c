/* undo/journal/usage.h: the account of what a journal holds. It can always be counted afresh from the
 * entries. */
#ifndef SAFESH_UNDO_JOURNAL_USAGE_H
#define SAFESH_UNDO_JOURNAL_USAGE_H

#include "undo/journal/journal.h"

/* A request that runs, with what it has reserved, or one that has ended and still has disposable files. */
struct usage_row {
    uint64_t id, running, kept, disposable;
};

struct usage_head {
    uint64_t format, row_count;
    uint64_t generation; /* Moves whenever a request's bytes are booked or removed. */
    uint64_t counted;    /* 0 if the account is new or was damaged, until it has been counted afresh. */
    uint64_t kept;       /* Of the requests that have ended. */
    uint64_t swept_at;   /* When expiry last found nothing more to do, in seconds since the epoch. */
};

struct usage {
    struct arena arena;
    int fd;
    struct usage_head head;
    VEC(struct usage_row) rows; /* Those that have ended are in the order of their ends. */
};

/* Declares an account that is unlocked when its scope ends. */
#define USAGE_SCOPED(name) __attribute__((cleanup(usage_close))) struct usage name = {.fd = -1}

/* Waits for the lock. No entry may be read while it is held, since finishing one takes it too. */
MUST_CHECK bool usage_open(const struct journal *journal, struct usage *usage, struct error *error);
/* In place, so that it works on a full disk. */
MUST_CHECK bool usage_save(struct usage *usage, struct error *error);
void usage_close(struct usage *usage);

uint64_t usage_id(const char *id);
/* NULL if it has none. */
struct usage_row *usage_row(struct usage *usage, uint64_t id);
void usage_remove_row(struct usage *usage, struct usage_row *row);
/* All that is held or reserved. */
struct usage_row usage_total(const struct usage *usage);

/* Counts the account afresh from the `*entries` entries. If requests keep ending meanwhile, it stands as it
 * is. */
MUST_CHECK bool usage_recount(const struct journal *journal, uint64_t *entries, struct error *error);

#endif
