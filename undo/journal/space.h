/* undo/journal/space.h: keeps the journal within `undo.keep_size` and the disk.
 *
 * Rebuildable versions go only for lack of room: the oldest first, and large ones last. Other versions never
 * go early, so a change that does not fit is refused. The last tenth is kept for small changes, so that the
 * agent can still edit and commit. */
#ifndef SAFESH_UNDO_JOURNAL_SPACE_H
#define SAFESH_UNDO_JOURNAL_SPACE_H

#include "undo/journal/entry.h"

/* One recorder's share. Start with `{.journal = journal, .id = id}`. */
struct space {
    const struct journal *journal;
    const char *id;
    /* Reserved and not yet used, so that most claims need no I/O. */
    uint64_t granted_kept, granted_disposable;
    uint64_t from_last_tenth;
    bool has_row;   /* In the account. */
    bool caught_up; /* Expiry and a recount have been tried. */
    bool skipping;  /* It saves no more rebuildable versions. */
    bool may_lose;  /* The user has approved a delete that cannot be kept. */
    bool met_limit;
};

struct space_need {
    uint64_t bytes;
    uint64_t file_bytes; /* Of the whole file, if `bytes` is a part. */
    bool rebuildable;
    bool copying;      /* Or else by a hard link, which takes nothing from the disk. */
    bool may_be_small; /* Though the file is not: it is git's, or only its changed blocks are saved. */
};

enum claim {
    CLAIM_REFUSED,
    CLAIM_SKIP, /* Go on without saving it. Only if it is rebuildable, or with `may_lose`. */
    CLAIM_GRANTED
};

/* Before saving. Drops rebuildable versions to make room. */
MUST_CHECK enum claim space_claim(struct space *space, struct space_need need, struct error *error);
/* Hands back what was claimed and not used. */
void space_return(struct space *space, struct space_need need);
/* After a write to the journal failed for lack of space. True if it freed some, so that a retry may work. */
bool space_relieve(struct space *space);
/* When the request has ended: books what it really kept, and expires what is due at a bounded cost. */
void space_settle(struct space *space, const struct entry_summary *summary);

/* These change nothing on disk. */

/* Whether all that a delete of `paths` takes and that is not rebuildable would fit. `bytes` is at least that.
 */
bool space_can_keep(const struct journal *journal, const struct strings *paths, uint64_t bytes);
/* What to tell the user, or NULL: that the journal is full, with the remedy. */
const char *space_describe_full(struct arena *arena, const struct journal *journal);
/* Likewise: that large rebuildable versions have gone early. */
const char *space_describe_dropped(struct arena *arena, const struct journal *journal);

#endif
