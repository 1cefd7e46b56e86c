/* undo/journal/usage.h: the account of the space that a journal takes. It can always be counted afresh from
 * the files. One that several entries share is booked by the first of them, and freed with the last. */
#ifndef SAFESH_UNDO_JOURNAL_USAGE_H
#define SAFESH_UNDO_JOURNAL_USAGE_H

#include "undo/journal/journal.h"

/* Bytes, or a request that runs with the bytes that it has reserved. */
struct usage_row {
    uint64_t id, kept, disposable;
};

/* Times are seconds since the epoch. */
struct usage_head {
    uint64_t format, row_count;
    uint64_t generation;       /* Moves whenever a request's bytes are booked or removed. */
    uint64_t counted;          /* 0 if the account is new or was damaged, until it has been counted afresh. */
    uint64_t kept, disposable; /* Of the requests that have ended. */
    uint64_t swept_at;         /* When expiry last found nothing more to do. */
    uint64_t expired_to;       /* When the last request that expired had started. */
    uint64_t refused_at, refused_bytes; /* The last change that did not fit. */
    uint64_t dropped_at,
        dropped_bytes; /* When a large rebuildable version last went early, and all of late. */
};

struct usage {
    struct arena arena;
    int fd;
    struct usage_head head;
    VEC(struct usage_row) rows;
};

/* Declares an account that is unlocked when its scope ends. */
#define USAGE_SCOPED(name) __attribute__((cleanup(usage_close))) struct usage name = {.fd = -1}

/* Waits for the lock. No entry may be read while it is held, since finishing one takes it too. */
MUST_CHECK bool usage_open(const struct journal *journal, struct usage *usage, struct error *error);
/* Only to look: it takes no lock and makes no file. What cannot be read is empty. */
void usage_peek(const struct journal *journal, struct usage *usage);
/* In place, so that it works on a full disk. */
MUST_CHECK bool usage_save(struct usage *usage, struct error *error);
void usage_close(struct usage *usage);

uint64_t usage_id(const char *id);
/* NULL if it has none. */
struct usage_row *usage_row(struct usage *usage, uint64_t id);
void usage_remove_row(struct usage *usage, struct usage_row *row);
/* All that is held or reserved. */
struct usage_row usage_total(const struct usage *usage);
/* `amount` less `taken`, or 0. */
uint64_t usage_less(uint64_t amount, uint64_t taken);

/* Counts the account afresh from the `*entries` entries. If requests keep ending meanwhile, it stands as it
 * is. */
MUST_CHECK bool usage_recount(const struct journal *journal, uint64_t *entries, struct error *error);

#endif
