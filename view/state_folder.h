/* view/state_folder.h: which state folder belongs to a workspace.
 *
 * A workspace is its folder, not its path: the state follows a rename, and a new project at an old path gets
 * its own. A folder is identified by its inode and birth time. Where a filesystem does not keep those stable,
 * the path identifies it. State folders never move, since running jobs hold their paths. */
#ifndef SAFESH_VIEW_STATE_FOLDER_H
#define SAFESH_VIEW_STATE_FOLDER_H

#include "base/arena.h"
#include "base/error.h"

/* The names of state folders, for fnmatch. */
#define STATE_FOLDER_PATTERN "*-????????????????"

/* The state folder, below `root`, of the workspace at `folder`. It need not exist. `*is_bound` is false if
 * state_folder_bind has yet to be called for this path. Changes nothing on disk. */
const char *state_folder_find(struct arena *arena, const char *root, const char *folder, bool *is_bound);
/* Stores that `state` belongs to the workspace that is now at `folder`. */
MUST_CHECK bool state_folder_bind(const char *state, const char *folder, struct error *error);
/* Where the workspace was when it was last used, or NULL if that is not stored. `*gone` says that it is not
 * there any more. */
const char *state_folder_workspace(struct arena *arena, const char *state, bool *gone);

#endif
