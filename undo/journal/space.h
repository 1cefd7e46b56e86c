/* undo/journal/space.h: keeps the journal within `undo.keep_size` and the disk, and expires what is old. */
#ifndef SAFESH_UNDO_JOURNAL_SPACE_H
#define SAFESH_UNDO_JOURNAL_SPACE_H

#include "undo/journal/entry.h"

/* One recorder's share. Start with `{.journal = journal, .id = id}`. */
struct space {
    const struct journal *journal;
    const char *id;
    /* Reserved and not yet used, so that most claims need no I/O. */
    uint64_t granted_kept, granted_disposable;
    bool has_row;   /* In the account. */
    bool caught_up; /* Expiry and a recount have been tried. */
    bool skipping;  /* It saves no more disposable files. */
};

enum claim {
    CLAIM_REFUSED,
    CLAIM_SKIP /* Only for a disposable file: go on without saving it. */,
    CLAIM_GRANTED
};

/* Before saving `bytes`, by `copying` or else by a hard link. Drops disposable files to make room. */
MUST_CHECK enum claim space_claim(struct space *space, uint64_t bytes, bool disposable, bool copying,
                                  struct error *error);
/* After a write to the journal failed for lack of space. True if it freed some, so that a retry may work. */
bool space_relieve(struct space *space);
/* When the request has ended: books what it really kept, and expires what is due at a bounded cost. */
void space_settle(struct space *space, const struct entry_summary *summary);

#endif
