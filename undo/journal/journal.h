/* undo/journal/journal.h: where a workspace's journal lies, and what it covers. docs/journal.md has the
 * format. */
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

/* Request ids with an entry, oldest first. */
MUST_CHECK bool journal_ids(struct arena *arena, const struct journal *journal, struct strings *ids,
                            struct error *error);

/* Those that are unfinished, or may have ended after `time_ns`. Opens no entry. */
MUST_CHECK bool journal_ids_since(struct arena *arena, const struct journal *journal, uint64_t time_ns,
                                  struct strings *ids, struct error *error);

/* The folder of a request's entry. */
const char *journal_entry_folder(struct arena *arena, const struct journal *journal, const char *id);

/* Within an entry's folder. Saved files of disposable folders lie apart, so that they can go first. */
#define JOURNAL_KEPT "kept"
#define JOURNAL_DISPOSABLE "disposable"

#endif
