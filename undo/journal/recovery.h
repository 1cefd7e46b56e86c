/* undo/journal/recovery.h: what a log needs before it is finished by someone other than its recorder. */
#ifndef SAFESH_UNDO_JOURNAL_RECOVERY_H
#define SAFESH_UNDO_JOURNAL_RECOVERY_H

#include "undo/journal/running.h"

/* After a kill or a power cut. Cuts off a torn record, disowns copies that did not reach the disk, and gives
 * a record again to each deleted file that has only its labelled link left (blob.h). */
MUST_CHECK bool recovery_repair(const struct open_entry *entry, struct error *error);

struct suspension {
    uint64_t time_ns;
    uint32_t tag;
    uint64_t changed_ns; /* When its files last changed, other than by another request. 0 if they have not. */
};

/* For a suspended log. Takes up its tag in `peers`, whose mapping lasts as long as the arena. */
MUST_CHECK bool recovery_examine(struct arena *arena, const struct open_entry *entry, struct peers *peers,
                                 struct suspension *suspension, struct error *error);

#endif
