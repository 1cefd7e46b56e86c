/* run/lost.h: finds the work that a request destroyed, so that the agent and the user hear of it.
 *
 * Work is lost if only the journal still has it:
 *   - contents that git does not hold, and that were deleted, or discarded by a command such as `git reset`;
 *   - the user's own contents, which git does not hold, and that were emptied or mostly replaced;
 *   - commits that no ref reaches any more, but not those that were amended or rebased; and dropped stashes.
 * A few lines that the agent wrote and then deleted by name are not. What git cannot confirm counts as lost.
 */
#ifndef SAFESH_RUN_LOST_H
#define SAFESH_RUN_LOST_H

#include "run/types.h"

/* For a request that has ended, and whose record is finished. Sets its `refs` and `lost`, and adds the note
 * that names it. Asks git only if the record has something that may be lost. */
void lost_find(struct arena *arena, struct run *run);
/* That note, for a run that lost something. */
const char *lost_note(struct arena *arena, const struct run *run);

#endif
