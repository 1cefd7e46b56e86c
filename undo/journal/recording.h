/* undo/journal/recording.h: the inside of a recorder, for the files that make one up. */
#ifndef SAFESH_UNDO_JOURNAL_RECORDING_H
#define SAFESH_UNDO_JOURNAL_RECORDING_H

#include "undo/journal/hardlinks.h"
#include "undo/journal/rebuildable.h"
#include "undo/journal/refs.h"
#include "undo/journal/saver.h"

struct rename {
    const char *from, *to;
    struct state state; /* Of what moves. */
    uint64_t time_ns;   /* Of its record, while it is unexpanded. */
    uint64_t file_ns;   /* The same by clock_file_ns. */
    bool is_contested;  /* Another request's call may be about to destroy what arrives. */
};

struct seals {
    struct table paths;
    struct arena arena;
    VEC(struct open_path) open; /* Those that wait for a seal. */
    bool has_fresh;
};

struct relocation {
    const char *sandbox_path; /* Where the workspace was at the start. */
    int fd;                   /* On the workspace. */
    struct state folder;
    struct view view; /* The journal's, which follows it. */
    bool happened;
    bool was_checked; /* During the present trapped call. */
};

struct recorder {
    struct arena *arena;
    struct journal *journal;
    const char *id;
    struct saver saver;
    struct peers peers;
    pid_t thread;
    struct table paths; /* For each, the log's length after its last version, above some marks. */
    uint64_t stale_to;  /* The log's length when another request last started or ended. */
    struct table busy;  /* The folders above those paths. */
    struct rebuildable rebuildable;
    struct hardlinks hardlinks;
    struct table separated;         /* The inodes that it has left to their names outside. */
    const char *objects;            /* git's, if it has any yet. */
    VEC(struct rename) unexpanded;  /* Folders that moved with no versions of what they hold. */
    const struct rename *expanding; /* The one whose contents are getting theirs, or NULL. */
    struct rename under_way;        /* The last rename that took live files along, until it is seen done. */
    bool took_live;                 /* The last version that was written is live. */
    struct ref_watch refs;
    struct seals seals;
    struct relocation relocation;
};

/* In recorder.c. */

/* Makes the entry, if this is the first touch. */
MUST_CHECK bool recording_start(struct recorder *recorder, struct error *error);
/* The same, and then peers_lock. */
MUST_CHECK bool recording_lock(struct recorder *recorder, pid_t thread, const char *path,
                               struct error *error);
/* Gives `path` a version, unless it has one that still serves. `state` was just seen at `place`, which
 * differs from `path` only if a folder above it has moved. */
MUST_CHECK bool recording_add(struct recorder *recorder, const char *path, const char *place,
                              struct state state, enum touch touch, struct error *error);
/* The path from the workspace, which stays the same if that is renamed. */
const char *recording_name(const struct recorder *recorder, const char *path);
/* Whether the request has been let through to write to the path. */
bool recording_has_written(const struct recorder *recorder, const char *path);

/* In seals.c. */

/* Before any touch. `*is_as_sealed` is false if the path was sealed, and someone else has changed it. */
MUST_CHECK bool seals_touch(struct recorder *recorder, const char *path, bool *is_as_sealed,
                            struct error *error);
/* At the request's end: logs the states that were noted for a seal. */
void seals_finish(struct recorder *recorder);
void seals_release(void *object);

/* In relocation.c. */

void relocation_start(struct recorder *recorder);
/* Whether the workspace has left the path that the journal's view has for it. */
bool relocation_is_due(const struct recorder *recorder);
void relocation_follow(struct recorder *recorder);

/* In renames.c. */

/* Before any touch. Deals with the renames that bear on `path`. */
MUST_CHECK bool renames_guard(struct recorder *recorder, const char *path, enum touch touch,
                              struct error *error);
/* Gives versions to the contents of the renamed folders that hold `path` or lie in it. With NULL, of all. */
MUST_CHECK bool renames_expand(struct recorder *recorder, const char *path, struct error *error);

#endif
