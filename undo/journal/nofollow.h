/* undo/journal/nofollow.h: looks at paths through no symlink, however long they are and whatever modes their
 * owner set.
 */
#ifndef SAFESH_UNDO_JOURNAL_NOFOLLOW_H
#define SAFESH_UNDO_JOURNAL_NOFOLLOW_H

#include "undo/journal/file_state.h"

/* Remembers the last folder, so use it only while that cannot move. A zeroed one is ready. */
struct nofollow {
    struct arena arena;
    const char *folder;
    int fd, cause;
};

#define NOFOLLOW_SCOPED(name) __attribute__((cleanup(nofollow_release))) struct nofollow name = {0}
void nofollow_release(struct nofollow *nofollow);

/* A permission that the owner lacks is lent for the length of the call. On failure errno holds the cause. */
MUST_CHECK int nofollow_open(const char *path, int flags);
/* The same, but quicker for files of one folder. */
MUST_CHECK int nofollow_open_in(struct nofollow *nofollow, const char *path, int flags);
/* Below a symlink there is nothing. */
MUST_CHECK bool nofollow_state(struct nofollow *nofollow, struct arena *arena, const char *path,
                               struct state *state, struct error *error);
/* The caller vouches that no symlink leads to `path`, so one look mostly does. */
MUST_CHECK bool nofollow_state_of(struct arena *arena, const char *path, struct state *state,
                                  struct error *error);

typedef bool nofollow_visitor(void *context, const char *path, const struct state *state,
                              struct error *error);
/* Visits all below `folder`, a folder before what it holds. One that is not the user's to read is a failure
 * if `strict`, and otherwise passed over. */
MUST_CHECK bool nofollow_walk(const char *folder, bool strict, nofollow_visitor *visit, void *context,
                              struct error *error);

/* The name under which this process can open, link or chmod what `fd` refers to. */
struct fd_name {
    char text[32];
};
struct fd_name nofollow_fd_name(int fd);

#endif
