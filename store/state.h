/* store/state.h: the files of a workspace's state folder, which lies in $XDG_STATE_HOME/safesh.
 *
 * Each module of store/ owns one kind of file: the audit log, approvals, approved packages, checked lock
 * files, jobs, stored steps, and reviews under way. The queue is the exception: all of a user's workspaces
 * share one. No command can write to any.
 *
 * Many safesh processes use these files at once, and any may be killed. So:
 * - a file is changed under a lock, or replaced whole by a rename;
 * - whether a process lives is told by a lock that the kernel drops, never by a stored pid;
 * - a damaged record approves nothing, and hides no other record;
 * - each format has a version, so that an older safesh does not misread a newer one's files.
 */
#ifndef SAFESH_STORE_STATE_H
#define SAFESH_STORE_STATE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

/* Opens `path` for reading and writing, with any `more_flags`, and waits for its lock, which closing gives
 * up. Makes the file (0600) and its folders (0700) if they are missing. Negative on failure. */
MUST_CHECK int state_open_locked(const char *path, int more_flags, struct error *error);

/* Parses a stored JSON object. `*object` is NULL if it is damaged or has no `version`. False if that is above
 * `newest`, the last that this safesh knows. */
MUST_CHECK bool state_parse(const struct text *stored, const char *path, uint64_t newest, cJSON **object,
                            struct error *error);

#endif
