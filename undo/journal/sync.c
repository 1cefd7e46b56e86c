#include "undo/journal/sync.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/audit.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { BATCH_MS = 250 };
enum { WRITE_AND_WAIT = SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER };

bool sync_keeps_order(int folder)
{
    struct statfs status;
    return fstatfs(folder, &status) == 0 &&
           (status.f_type == EXT4_SUPER_MAGIC || status.f_type == XFS_SUPER_MAGIC);
}

void sync_release(void *object)
{
    struct sync_batch *batch = object;
    while (batch->count)
        fd_close(&batch->files[--batch->count]);
    batch->has_archive = false;
}

bool sync_write_out(struct sync_batch *batch)
{
    bool written = true;
    for (size_t i = 0; i < batch->count; i++)
        written &= (batch->syncs_each ? fsync(batch->files[i])
                                      : sync_file_range(batch->files[i], 0, 0, WRITE_AND_WAIT)) == 0;
    sync_release(batch);
    return written;
}

bool sync_add(struct sync_batch *batch, int *fd)
{
    if ((batch->count == SYNC_MAX_FILES && !sync_write_out(batch)) ||
        sync_file_range(*fd, 0, 0, SYNC_FILE_RANGE_WRITE) != 0)
        return false;
    batch->files[batch->count++] = *fd;
    *fd = -1;
    return true;
}

void sync_note_record(struct sync_batch *batch)
{
    if (!batch->due_ms)
        batch->due_ms = clock_monotonic_ms() + BATCH_MS;
}

void sync_make_due(struct sync_batch *batch)
{
    batch->due_ms = 1;
}

bool sync_is_due(const struct sync_batch *batch)
{
    return batch->due_ms && clock_monotonic_ms() >= batch->due_ms;
}

/* The audit log is what tells the user which request did it. */
bool sync_commit(struct sync_batch *batch, const char *state, int last)
{
    FD_SCOPED audit = audit_open(state);
    if ((audit >= 0 && !sync_add(batch, &audit)) || sync_file_range(last, 0, 0, SYNC_FILE_RANGE_WRITE) != 0 ||
        !sync_write_out(batch) ||
        (batch->needs_flush ? fsync(last) : sync_file_range(last, 0, 0, WRITE_AND_WAIT)) != 0)
        return false;
    *batch = (struct sync_batch){.awaits_flush =
                                     !batch->needs_flush && (batch->has_only_copy || batch->awaits_flush)};
    return true;
}
