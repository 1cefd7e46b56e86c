/* undo/journal/sync.h: gets an entry onto the disk in time for a power cut, with few flushes.
 *
 * A filesystem commits changes of names and sizes within seconds, but writes file data up to half a minute
 * later. So a truncation can be on disk while the copy and the record that came before it are not. A sync
 * closes that gap: one before an only copy is overwritten, one when a request that did damage ends, and else
 * one for each batch. A deleted file needs none, since its hard link is a name too, and that name holds its
 * path (blob.h).
 *
 * ext4 and XFS commit all metadata in order. If the damage is metadata on the journal's own filesystem, it is
 * enough there to write the data out first. Everything else takes an fsync, which is many times slower. */
#ifndef SAFESH_UNDO_JOURNAL_SYNC_H
#define SAFESH_UNDO_JOURNAL_SYNC_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { SYNC_MAX_FILES = 32 };

/* What may not be on disk yet. A zeroed one is ready. On failure errno holds the cause. */
struct sync_batch {
    int files[SYNC_MAX_FILES];
    size_t count;
    bool has_archive;   /* `files` has the one that is being filled. */
    uint64_t due_ms;    /* 0 if no record waits. */
    bool needs_flush;   /* Writing it out is not enough. */
    bool syncs_each;    /* The fsync of one file does not bring the others' names along. */
    bool awaits_flush;  /* An only copy is written out, which is not enough before its blocks are overwritten.
                         */
    bool has_only_copy; /* The next write in place must wait for a sync. */
};

bool sync_keeps_order(int folder);

/* Starts to write the file out, and takes over `*fd`. */
MUST_CHECK bool sync_add(struct sync_batch *batch, int *fd);
/* A record of something precious has been appended. */
void sync_note_record(struct sync_batch *batch);
void sync_make_due(struct sync_batch *batch);
bool sync_is_due(const struct sync_batch *batch);
/* Writes out the batch and the audit log in `state`, then `last`, a file or a folder, and flushes if need be.
 */
MUST_CHECK bool sync_commit(struct sync_batch *batch, const char *state, int last);
/* Waits until the files' data has reached the disk, so that no later change of a name can overtake it. */
MUST_CHECK bool sync_write_out(struct sync_batch *batch);
/* Suits arena_defer. */
void sync_release(void *object);

#endif
