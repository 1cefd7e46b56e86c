/* undo/restore/scratch.h: an undo's access to the files. It follows no symlink, and lists its temporary names
 * and widened modes on disk, so that the next undo can clean up after a kill. */
#ifndef SAFESH_UNDO_RESTORE_SCRATCH_H
#define SAFESH_UNDO_RESTORE_SCRATCH_H

#include "undo/journal/file_state.h"
#include "undo/journal/journal.h"

struct restore_scratch;

/* Lives as long as the arena. Failures below leave errno. */
struct restore_scratch *scratch_open(struct arena *arena, const struct journal *journal);

/* The folder that holds `path`, as an fd that is valid until the next call. Negative on failure. */
MUST_CHECK int scratch_parent(struct restore_scratch *scratch, const char *path);
/* The same, for the caller to close. */
MUST_CHECK int scratch_hold_parent(struct restore_scratch *scratch, const char *path);
/* Drops the cached fd. Call it once a folder has been removed or moved. */
void scratch_forget_parent(struct restore_scratch *scratch);
/* Opens what is at `path`, also if its owner has taken away the permission. */
MUST_CHECK int scratch_open_file(struct restore_scratch *scratch, const char *path, int flags);

MUST_CHECK bool scratch_chmod(struct restore_scratch *scratch, const char *path, mode_t mode);
/* Whether the folder's mode stands in the way of `access`: R_OK, W_OK and X_OK. */
bool scratch_is_closed(const char *path, mode_t mode, int access);
/* Gives the owner every permission until scratch_tidy. */
MUST_CHECK bool scratch_widen(struct restore_scratch *scratch, const char *path, mode_t mode);

/* Has scratch_tidy give `path` this type's mode, or remove it if `mode` is 0. */
MUST_CHECK bool scratch_note(struct restore_scratch *scratch, const char *path, mode_t mode);
/* Does what was noted, by this undo or by one that was killed. */
MUST_CHECK bool scratch_tidy(struct restore_scratch *scratch, struct error *error);
/* Drops the notes: the undo has seen to them itself. */
MUST_CHECK bool scratch_drop_notes(struct restore_scratch *scratch, struct error *error);

#endif
