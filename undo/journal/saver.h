/* undo/journal/saver.h: keeps the contents of files, by inode, as cheaply as each kind of touch allows.
 *
 * Contents are kept in one of three ways, and each has an invariant that saver_guard upholds.
 *
 * COPY  The blob is the journal's own: a plain file, blocks, or a part of an archive. Nothing can change it.
 * LINK  The blob is a hard link to a file that is losing its name. No descriptor has it open for writing, and
 *       before any later touch could reach the inode, the link is replaced by a copy. A rebuildable one
 *       may keep or get other names, and is believed only while its size and mtime stay.
 * LIVE  There is no blob: the old contents are the start of the file in the workspace, which has only been
 *       moved, appended to, or given another mode or time. Before a touch that could change those bytes or
 *       take the file's last name, they become a COPY or a LINK. After the request has ended, that falls to
 *       whichever request touches the file next, whose own version an undo then finds.
 *
 * An overwrite waits until its copy is on disk, and so does a delete where no link can be made. So that a
 * formatter or a large delete does not sync for each file, the folder's other files are then saved ahead,
 * under the same sync. Such a copy stands in for a version that a power cut takes, if the touch comes within
 * SAVER_AHEAD_SECONDS.
 */
#ifndef SAFESH_UNDO_JOURNAL_SAVER_H
#define SAFESH_UNDO_JOURNAL_SAVER_H

#include "base/table.h"
#include "undo/journal/blob.h"
#include "undo/journal/recorder.h"
#include "undo/journal/running.h"
#include "undo/journal/space.h"
#include "undo/journal/sync.h"

enum { SAVER_AHEAD_SECONDS = 2 };

struct saver {
    struct open_entry entry;
    struct space space;
    struct sync_batch unsynced;
    struct archive archive;
    struct table inodes;
    struct table bases; /* For each path, the offset of its last record that is in blocks. */
    uint64_t blobs, spare_copies;
    uint64_t single_syncs; /* The touches that took a sync of their own. */
    uint64_t ahead_credit; /* How many files may be saved ahead. */
    uint64_t synced_to;    /* The log's length at the last sync. */
    dev_t device;          /* The journal's. */
    bool keeps_order;      /* Its filesystem does: see sync.h. */
    /* Some inode is live, linked, not synced or has several names, so even a recorded path may need
     * saver_guard. */
    bool watchful;
};

/* Whether the touch can replace bytes of the file, and whether it changes the file and not its name. */
bool touch_overwrites(enum touch touch);
bool touch_is_in_place(enum touch touch);

/* After a failure: whether it was for lack of space, and some is free now. Leaves errno as it was. */
bool saver_made_room(struct saver *saver);
/* Writes a record, making room if need be. Gives its offset, or 0. */
MUST_CHECK uint64_t saver_append(struct saver *saver, const struct record *record, struct error *error);

/* Before a call goes on. Syncs if a batch is due, or if a write could destroy what has only an unsynced copy.
 */
MUST_CHECK bool saver_sync(struct saver *saver, enum touch touch, struct error *error);

/* Writes the version of the regular file at `place`, with its contents. `first` says that the path has no
 * version yet. Gives the offset, or 0. errno ESTALE then means that `place` leads to another file by now. */
MUST_CHECK uint64_t saver_keep(struct saver *saver, struct record *version, const char *place,
                               enum touch touch, bool first, struct error *error);
bool saver_is_live(const struct saver *saver, const struct state *state);
/* Saves the contents of earlier versions that `touch` would spoil. `path` is NULL if the file has none. */
MUST_CHECK bool saver_guard(struct saver *saver, const char *path, const struct state *state,
                            enum touch touch, struct error *error);

#endif
