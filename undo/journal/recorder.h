/* undo/journal/recorder.h: saves what a change would lose, before the change is made. Commands and undo both
 * use it.
 */
#ifndef SAFESH_UNDO_JOURNAL_RECORDER_H
#define SAFESH_UNDO_JOURNAL_RECORDER_H

#include "undo/journal/entry.h"

#include <sys/types.h>

enum touch {
    TOUCH_WRITE,    /* The contents may change in any way, or the file may be made. */
    TOUCH_REWRITE,  /* The same, and the file is emptied first. */
    TOUCH_APPEND,   /* The same, but a file only grows. */
    TOUCH_METADATA, /* Times, and perhaps what TOUCH_MODE covers. */
    TOUCH_MODE,     /* Mode, owner or attributes. */
    TOUCH_NAME,     /* The name may be made, removed or replaced; what it led to is not written through it. */
    TOUCH_MAKE,     /* The name was just seen to be free, and the call fails if it is not. */
    TOUCH_ALIAS,    /* It gets another name, as a source of rename or link. */
    TOUCH_CARRY,    /* It moves with a folder. Only recorder_move gives this. */
};

struct recorder;

/* Cheap: the entry is made at the first touch, which also finishes any that a killed recorder left. */
MUST_CHECK bool recorder_open(struct arena *arena, const struct journal *journal, const char *id,
                              struct recorder **recorder, struct error *error);
/* The user has approved a delete that the journal has no room for. Large files then go unsaved. */
void recorder_allow_loss(struct recorder *recorder);

/* Before each trapped call: says whose it is. A thread's next call shows that its last one is done. */
void recorder_set_thread(struct recorder *recorder, pid_t thread);
/* `path` is the host's, with no symlink but perhaps the last name, which is not followed. One that the
 * journal does not cover is passed over. On false the change must not be made, and errno is the answer to
 * give. A file that is hard-linked to one outside gets its own copy before a change in place, and so a new
 * inode. */
MUST_CHECK bool recorder_touch(struct recorder *recorder, const char *path, enum touch touch,
                               struct error *error);
/* The same for a call that reaches the file through an fd, and so could not reach such a copy. */
MUST_CHECK bool recorder_touch_by_fd(struct recorder *recorder, const char *path, enum touch touch,
                                     struct error *error);
/* The same for an open file, which may have lost its name. `link` is /proc/PID/fd/N, and `seen` what that
 * reads. */
MUST_CHECK bool recorder_touch_open(struct recorder *recorder, const char *link, const char *seen,
                                    enum touch touch, struct error *error);
/* Just before a rename, of a folder too. It must be done before the next touch. */
MUST_CHECK bool recorder_move(struct recorder *recorder, const char *from, const char *to, bool exchange,
                              struct error *error);
/* The same before a hard link, or with no `from` a symlink. */
MUST_CHECK bool recorder_link(struct recorder *recorder, const char *from, const char *to,
                              struct error *error);
/* Where the host has what the sandbox sees at `path`. That differs once the workspace is renamed. */
const char *recorder_host_path(struct arena *arena, struct recorder *recorder, const char *path);

enum { RECORDER_SEAL_MS = 300, RECORDER_LOOK_MS = 5 };

/* Whether recorder_seal has anything to do. */
bool recorder_has_open_paths(const struct recorder *recorder);
/* Call it every RECORDER_SEAL_MS, once the calls that were let through have taken effect. It gives up the
 * paths that the request has stopped changing, and does what was put off in the hope of an early end. */
void recorder_seal(struct recorder *recorder);
/* Whether recorder_look has anything to do. */
bool recorder_has_fresh_paths(const struct recorder *recorder);
/* For a job: call it every RECORDER_LOOK_MS, if it is certain that all calls are done. It notes the state of
 * each file that was just closed, for its seal. */
void recorder_look(struct recorder *recorder);

/* A time of 0 is now. The entry is then kept even if no file changed. */
MUST_CHECK bool recorder_note(struct recorder *recorder, const struct note *note, struct error *error);
/* For an undo, before its first change. */
MUST_CHECK bool recorder_note_undo(struct recorder *recorder, struct error *error);
/* For an undo: names a request that it has taken back in full. */
MUST_CHECK bool recorder_note_undone(struct recorder *recorder, const char *id, struct error *error);

/* For a change that another program makes after this process has ended. Until its files change, the entry
 * reads as missing. Once they have, whoever looks at it first finishes it. After a day it is dropped. */
MUST_CHECK bool recorder_suspend(struct recorder *recorder, struct error *error);
/* Only to finish it. Fails with errno ENOENT if no entry is suspended under that id. */
MUST_CHECK bool recorder_resume(struct arena *arena, const struct journal *journal, const char *id,
                                struct recorder **recorder, struct error *error);

/* Once nothing of the request runs any more. Leaves no entry if nothing changed, not even a folder's mtime.
 * Releasing the arena without this leaves the entry as a kill would. */
MUST_CHECK bool recorder_finish(struct recorder *recorder, struct entry_summary *summary,
                                struct error *error);

#endif
