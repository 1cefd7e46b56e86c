/* undo/journal/entry.h: what one request changed, as read back from the journal. */
#ifndef SAFESH_UNDO_JOURNAL_ENTRY_H
#define SAFESH_UNDO_JOURNAL_ENTRY_H

#include "undo/journal/file_state.h"
#include "undo/journal/journal.h"

/* Where the contents of a file's old version are. */
enum contents {
    CONTENTS_LOST,
    CONTENTS_NONE,  /* It is no regular file, or an empty one. */
    CONTENTS_SAVED, /* In the journal's `source`: read it through blob.h. A rebuildable one may be gone. */
    /* The first `state.size` bytes of the file that this request left at the path `source`: it was only
     * appended to, moved, or given another mode or time. */
    CONTENTS_LIVE,
};

/* A path just before a request first touched it, or touched it again after another had started or ended. */
struct saved_version {
    uint64_t time_ns;
    struct state state;
    enum contents contents;
    const char *source;
    uint64_t offset;         /* Of the contents in it. */
    bool in_blocks, is_link; /* How the source is stored. */
    bool shared;  /* Another process had it open for writing, so not every change since is this request's. */
    bool is_late; /* It is how someone else left it just after its folder was renamed. */
    bool resumed; /* Someone else changed the path since the request's previous version. */
};

struct change {
    const char *path;
    VEC(struct saved_version) before; /* Oldest first, and never empty. */
    struct state after;               /* Unset while the request runs. */
    uint64_t sealed_ns; /* When the request had stopped changing it, if that was before its end. */
    /* For the workspace's git index, one of these has `after`: a file of the journal, or its
     * git_index_digest. */
    const char *index_copy;
    uint64_t index_digest;
    bool disposable;       /* Rebuildable: see rebuildable.h. */
    bool deleted_precious; /* It counts in the summary's number of that name. */
};

enum note_kind {
    NOTE_REF = 1,   /* See refs.h. */
    NOTE_HEAD = 2,  /* The same. */
    NOTE_MTIME = 3, /* An undo gave a file of this size this mtime, in place of the one in `ctime`. */
    NOTE_PACK = 4,  /* The entry's file `text`, of this size, has the objects of the refs that it deleted. */
};

/* What a part of safesh wants to remember of a request, beside its versions. */
struct note {
    uint64_t kind, time_ns;
    const char *path, *text; /* The path is absolute or empty. Read back, neither is NULL. */
    struct state state;      /* Without a symlink's target. */
};

struct notes {
    VEC_FIELDS(struct note);
};

struct entry_summary {
    const char *id;
    bool running;
    bool interrupted; /* safesh was killed, so the `after` states were taken when that was noticed. */
    uint64_t start_ns, end_ns; /* CLOCK_REALTIME. */
    /* Paths that changed. `deleted_precious` counts files that are not rebuildable or git's, did not just
     * move, are no compiler's output, and can be brought back. */
    uint64_t made, changed, deleted, deleted_precious;
    uint64_t kept_bytes, disposable_bytes; /* What it added to the journal. */
    bool met_full_journal; /* A change was refused for lack of room. Only recorder_finish tells. */
    bool is_undo;          /* Even if it was killed, or took back only some paths. */
    struct strings undoes; /* For an undo, the requests that it took back in full. */
};

struct entry {
    struct entry_summary summary;
    /* Sorted by path with strcmp. A folder whose names changed is here too, for its mtime. So is all that a
     * renamed folder held, under both names. */
    VEC(struct change) changes;
    struct notes notes; /* Oldest first. */
};

/* Both first finish an entry whose recorder died. They fail with errno ENOENT if the request left no entry.
 */
MUST_CHECK bool entry_read_summary(struct arena *arena, const struct journal *journal, const char *id,
                                   struct entry_summary *summary, struct error *error);
MUST_CHECK bool entry_read(struct arena *arena, const struct journal *journal, const char *id,
                           struct entry *entry, struct error *error);
/* The summary or, if that cannot be read, one that ends at the time of the entry's folder, so that a damaged
 * entry still ages. False if it is gone. */
MUST_CHECK bool entry_read_age(struct arena *arena, const struct journal *journal, const char *id,
                               struct entry_summary *summary);

/* A finished entry's changes, left on disk, for one that may be too large for entry_read. A change then has
 * only its first version, and what a large folder held when it was renamed is left out. */
struct change_reader;
/* It lasts as long as the arena. NULL on failure. */
MUST_CHECK struct change_reader *change_reader_open(struct arena *arena, const struct journal *journal,
                                                    const char *id, struct error *error);
/* False if the request did not change the path, or the change cannot be read. */
MUST_CHECK bool change_reader_find(struct change_reader *reader, struct arena *arena, const char *path,
                                   struct change *change);
/* Visits the changes of files that were not rebuildable and whose old contents were saved. Each lasts for the
 * call. */
MUST_CHECK bool change_reader_each_saved(struct change_reader *reader,
                                         void (*visit)(void *, const struct change *), void *context,
                                         struct error *error);

#endif
