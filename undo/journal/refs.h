/* undo/journal/refs.h: records which git refs a request moved, so that an undo can move them back however git
 * has stored them since.
 *
 * git locks a ref before it changes it, and the recorder sees that. The ref's value is taken then, and again
 * at the request's end. Only refs that the request touched are compared, so what another worktree does
 * meanwhile is not booked to it. A plain commit or switch starts no process: see git_ref_value. */
#ifndef SAFESH_UNDO_JOURNAL_REFS_H
#define SAFESH_UNDO_JOURNAL_REFS_H

#include "undo/journal/entry.h"

enum { REFS_MAX_PACK = 32 << 20 };

struct saver;

struct ref_change {
    const char *git_dir, *name;
    const char *before, *after; /* As in struct git_ref. NULL if there was no such ref. */
};

struct ref_changes {
    VEC_FIELDS(struct ref_change);
};

/* Start with `arena` and `view`. */
struct ref_watch {
    struct arena *arena;
    const struct view *view;
    VEC(struct watched_repository *) repositories;
};

/* Before any change to `path`. `moves` says that it is renamed, with all below it. */
void ref_watch_touch(struct ref_watch *watch, const char *path, bool moves);
/* At the request's end: a NOTE_HEAD for each repository whose refs are known, and a NOTE_REF for each ref
 * that moved. A repository that git cannot read gets neither, and is undone by its files. */
struct notes ref_watch_finish(struct ref_watch *watch, struct saver *saver);

/* Of an entry that was read with its notes. */
struct ref_changes refs_changed_in(struct arena *arena, const struct entry *entry);
/* git_head_position at the request's end. NULL unless the entry has all that it did to that repository's
 * refs. */
const char *refs_head_after(const struct entry *entry, const char *git_dir);
/* Empty if the request left no entry. */
MUST_CHECK bool refs_changed_by(struct arena *arena, const struct journal *journal, const char *id,
                                struct ref_changes *changes, struct error *error);

#endif
