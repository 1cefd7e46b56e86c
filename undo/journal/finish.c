#include "undo/journal/finish.h"

#include "base/clock.h"
#include "base/path.h"
#include "undo/journal/compare.h"
#include "undo/journal/prune.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static struct records *create(struct arena *arena, const struct draft *draft, const char *name,
                              struct error *error)
{
    const int fd = openat(draft->folder, name, O_WRONLY | O_APPEND | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    struct records *records = records_of(arena, fd, path_join(arena, draft->path, name));
    records_begin(records);
    return fd >= 0 || fail_errno(error, "cannot write %s", records->name) ? records : NULL;
}

/* The rename is the moment at which the entry is finished. */
static bool write_summary(const struct draft *draft, const struct entry_summary *summary, struct error *error)
{
    ARENA_SCOPED(arena);
    struct records *file = create(&arena, draft, FORMAT_SUMMARY_DRAFT, error);
    if (!file || !records_add(file, &(struct record){.kind = RECORD_SUMMARY, .summary = *summary}, error))
        return false;
    VEC_EACH (id, &summary->undoes)
        if (!records_add(file, &(struct record){.kind = RECORD_UNDONE, .text = *id}, error))
            return false;
    return records_flush(file, error) &&
           (renameat(draft->folder, FORMAT_SUMMARY_DRAFT, draft->folder, FORMAT_SUMMARY) == 0 ||
            fail_errno(error, "cannot write %s", file->name));
}

static bool close_entry(struct arena *arena, const struct draft *draft, struct entry_summary *summary,
                        struct error *error)
{
    ARENA_SCOPED(scratch);
    struct records *changes = create(&scratch, draft, FORMAT_CHANGES, error);
    bool worth_keeping;
    if (!changes || !compare_log(arena, draft, changes, summary, &worth_keeping, error))
        return false;
    summary->end_ns = clock_epoch_ns();
    if (!worth_keeping)
        return sweep_entry(draft, error);
    summary->kept_bytes += changes->end + changes->unwritten.length;
    return records_flush(changes, error) && write_summary(draft, summary, error) && sweep_blobs(draft, error);
}

bool finish_entry(struct arena *arena, const struct draft *draft, bool interrupted,
                  struct entry_summary *summary, struct error *error)
{
    *summary = (struct entry_summary){.id = draft->id, .interrupted = interrupted};
    const bool closed = interrupted && faccessat(draft->folder, FORMAT_SUMMARY, F_OK, 0) == 0;
    if (!(closed ? sweep_blobs(draft, error) : close_entry(arena, draft, summary, error)))
        return false;
    return unlink(draft->log->name) == 0 || fail_errno(error, "cannot remove %s", draft->log->name);
}
