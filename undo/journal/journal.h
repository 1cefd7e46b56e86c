/* undo/journal/journal.h: where a workspace's journal lies, and what it covers.
 *
 * The journal has an entry for each request that changed something. While the request runs, each system call
 * that would change a file waits until the recorder (recorder.h) has appended the path's old version to the
 * entry's log, and the saver (saver.h) has secured its contents. When the request ends, the log is compared
 * with what is there now (compare.c), and only the paths that differ are kept (finish.c). entry.h reads that
 * back. space.h keeps the whole within its limit, and expiry.h removes what is old.
 *
 * Why that is safe:
 * - The record is written before the call goes on. If it cannot be written, the call fails.
 * - A log only grows, and finishing it can be repeated. Whoever finds the log of a killed request finishes
 * it.
 * - The journal lies in the state folder, which no command can see.
 * - It follows no symlink in the workspace (nofollow.h), so a command cannot lead it to another file.
 * - Lack of room drops only what can be built again. Otherwise it refuses the change.
 *
 * docs/reference/journal.md has the format. */
#ifndef SAFESH_UNDO_JOURNAL_JOURNAL_H
#define SAFESH_UNDO_JOURNAL_JOURNAL_H

#include "view/view.h"

#include <stdint.h>

struct journal {
    const struct config *config;
    const struct view *view;
    const char *folder; /* Need not exist. Holds a folder for each request that touched something. */
};

struct journal journal_of(struct arena *arena, const struct config *config, const struct view *view);

/* The workspace, git folder or write grant that holds a resolved path. NULL if the journal does not cover it.
 */
const char *journal_root_of(const struct journal *journal, const char *path);

/* Where the workspace was when version 1 stored the absolute `path`. NULL if that lay outside it. */
const char *journal_old_workspace(struct arena *arena, const struct journal *journal, const char *path);
/* Whether a path lies in one of git's folders. */
bool journal_is_in_git(const struct journal *journal, const char *path);

/* Request ids with an entry, oldest first. */
MUST_CHECK bool journal_ids(struct arena *arena, const struct journal *journal, struct strings *ids,
                            struct error *error);

/* Those that are unfinished, or may have ended after `time_ns`. Opens no entry. */
MUST_CHECK bool journal_ids_since(struct arena *arena, const struct journal *journal, uint64_t time_ns,
                                  struct strings *ids, struct error *error);

/* The folder of a request's entry. */
const char *journal_entry_folder(struct arena *arena, const struct journal *journal, const char *id);

/* Within an entry's folder. Rebuildable versions lie apart, so that they can go first. */
#define JOURNAL_KEPT "kept"
#define JOURNAL_DISPOSABLE "disposable"
/* Within the journal's: entries that have expired, until their files are removed. */
#define JOURNAL_TRASH "trash"

#endif
