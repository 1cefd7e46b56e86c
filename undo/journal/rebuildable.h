/* undo/journal/rebuildable.h: which saved versions may go early, since a build or an install makes them
 * again.
 *
 * A version is rebuildable if its path is disposable (git/disposable.h), and it either lies in a tool's own
 * cache or was written by a command of safesh. So the user's checkpoint in dist/ is not. The journal lists
 * the files that commands wrote, by inode, size and mtime. Forgetting one only makes it precious. */
#ifndef SAFESH_UNDO_JOURNAL_REBUILDABLE_H
#define SAFESH_UNDO_JOURNAL_REBUILDABLE_H

#include "git/disposable.h"
#include "undo/journal/file_state.h"
#include "undo/journal/journal.h"

struct rebuildable {
    const struct journal *journal;
    struct disposable disposable;
    struct table written;
    uint64_t read_to;  /* How much of the list is in `written`. */
    uint64_t start_ns; /* Of the request at work, if its own files count as written. Else 0. */
    struct arena arena;
    VEC(uint64_t) added;
};

struct rebuildable rebuildable_of(const struct journal *journal);
/* Suits arena_defer. */
void rebuildable_release(void *object);

enum authorship {
    AUTHOR_UNKNOWN,   /* The request has not touched the path. */
    AUTHOR_POSSIBLE,  /* It has, so the file is its own if it was born since the request started. */
    AUTHOR_REWRITTEN, /* It has emptied the file, or changed one that was rebuildable. */
};

bool rebuildable_test(struct rebuildable *rebuildable, const char *path, const struct state *state,
                      enum authorship authorship);
/* Adds the files that the tests found to be this request's own to the list. */
void rebuildable_save(struct rebuildable *rebuildable);

#endif
