/* undo/journal/recorder.h: saves what a change would lose, before the change is made. Commands and undo both
 * use it.
 */
#ifndef SAFESH_UNDO_JOURNAL_RECORDER_H
#define SAFESH_UNDO_JOURNAL_RECORDER_H

#include "undo/journal/entry.h"

enum touch {
    TOUCH_WRITE,    /* The contents may change in any way, or the file may be made. */
    TOUCH_APPEND,   /* The same, but a file only grows. */
    TOUCH_METADATA, /* Mode, owner, times or attributes. */
    TOUCH_NAME,     /* The name may be made, removed or replaced; what it led to is not written through it. */
    TOUCH_MAKE,     /* The name was just seen to be free, and the call fails if it is not. */
    TOUCH_ALIAS,    /* It gets another name, as a source of rename or link. */
    TOUCH_CARRY,    /* It moves with a folder that is too large to copy. Only recorder_move gives this. */
};

struct recorder;

/* Cheap: the entry is made at the first touch, which also finishes any that a killed recorder left. */
MUST_CHECK bool recorder_open(struct arena *arena, const struct journal *journal, const char *id,
                              struct recorder **recorder, struct error *error);

/* `path` is the host's, with no symlink but perhaps the last name, which is not followed. One that the
 * journal does not cover is passed over. On false the change must not be made, and errno is the answer to
 * give. */
MUST_CHECK bool recorder_touch(struct recorder *recorder, const char *path, enum touch touch,
                               struct error *error);
/* Before a rename, of a folder too. */
MUST_CHECK bool recorder_move(struct recorder *recorder, const char *from, const char *to, bool exchange,
                              struct error *error);
/* The same for an open file, which may have lost its name. `link` is /proc/PID/fd/N. Needs no path, and so is
 * quick, when the file is one that this request made or saved. */
MUST_CHECK bool recorder_touch_open(struct recorder *recorder, const char *link, enum touch touch,
                                    struct error *error);

/* For an undo, before its first change. */
MUST_CHECK bool recorder_note_undo(struct recorder *recorder, struct error *error);
/* For an undo: names a request that it has taken back in full. */
MUST_CHECK bool recorder_note_undone(struct recorder *recorder, const char *id, struct error *error);

/* Once nothing of the request runs any more. Leaves no entry if nothing changed, not even a folder's mtime.
 * Releasing the arena without this leaves the entry as a kill would. */
MUST_CHECK bool recorder_finish(struct recorder *recorder, struct entry_summary *summary,
                                struct error *error);

#endif
