/* undo/journal/hardlinks.h: the names of a file that has several. A change in place reaches them all, so each
 * needs a version, and none may lie outside the workspace, in a `cp -al` backup or a package manager's store.
 */
#ifndef SAFESH_UNDO_JOURNAL_HARDLINKS_H
#define SAFESH_UNDO_JOURNAL_HARDLINKS_H

#include "undo/journal/file_state.h"
#include "undo/journal/journal.h"

/* An index from inode to names. A zeroed one is ready. */
struct hardlinks {
    struct arena arena;
    struct table newest; /* For each inode, its last name, counted from 1. */
    VEC(struct hardlink) names;
    struct strings unindexed; /* Paths that may have become names since. */
    struct strings searched;  /* The roots that were walked. */
};

/* Suits arena_defer, and leaves the index empty. */
void hardlinks_release(void *object);
/* `path` may be about to become one of several names. */
void hardlinks_note(struct hardlinks *hardlinks, const char *path);

/* The names of the file at `path` that lie in the same region of the view, `path` first. If they are fewer
 * than its links, the others are outside. Only a file with a name that is not known yet costs a walk, once.
 */
MUST_CHECK bool hardlinks_find(struct hardlinks *hardlinks, const struct journal *journal, const char *path,
                               const struct state *state, struct arena *arena, struct strings *names,
                               struct error *error);

/* Walks `root` for a name of the file. `*name` is NULL if it has none there. */
MUST_CHECK bool hardlinks_search(struct arena *arena, const char *root, const struct state *state,
                                 const char **name, struct error *error);

/* Puts one copy of the file, with the same contents and metadata, under all of `names`. Each arrives by a
 * rename from `temporary` in its folder. On failure errno holds the cause. */
MUST_CHECK bool hardlinks_separate(const struct strings *names, const struct state *state,
                                   const char *temporary);

#endif
