/* Finds where a file's old contents are today, and writes an item's old state to disk. */
#include "base/file.h"
#include "base/path.h"
#include "undo/journal/blob.h"
#include "undo/restore/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A live file, as some request left it. */
struct live_file {
    const char *path;
    const struct state *state;
};

static struct live_file live_file_of(const struct past *past, const struct saved_version *version)
{
    const struct change *change = past_change(past, version->source);
    return (struct live_file){version->source, change ? &change->after : &version->state};
}

static bool take_saved(struct item *item, const struct saved_version *version)
{
    if (version->state.size < item->version->state.size || !version_is_saved(version))
        return false;
    item->source = version->source;
    item->saved = version;
    return true;
}

/* Follows a live file through one later request, which may have saved or renamed it. True if it saved it. */
static bool follow(const struct restore_plan *plan, struct item *item, const struct past *past,
                   struct live_file *live_file)
{
    const struct change *change = past_change(past, live_file->path);
    if (!change)
        return false;
    VEC_EACH (version, &change->before) {
        if (version->time_ns < item->version->time_ns ||
            !plan_same_contents(plan, &version->state, live_file->state))
            continue;
        if (take_saved(item, version))
            return true;
        if (version->contents == CONTENTS_LIVE && !past->entry.summary.running) {
            *live_file = live_file_of(past, version);
            return false;
        }
    }
    return false;
}

static void take_live(struct restore_plan *plan, struct item *item, const struct live_file *live_file)
{
    const int parent = scratch_parent(plan->scratch, live_file->path);
    struct state state;
    if (parent < 0 || !state_read(plan->arena, parent, path_name(live_file->path), &state) ||
        !plan_same_contents(plan, &state, live_file->state) || state.size < item->version->state.size)
        return;
    item->source = live_file->path;
    item->source_is_live = true;
    item->keeps_contents = state_same_inode(&state, &item->present);
}

bool plan_find_source(struct restore_plan *plan, struct item *item, struct error *error)
{
    if (take_saved(item, item->version) || item->version->contents != CONTENTS_LIVE)
        return true;
    struct live_file live_file = live_file_of(item->past, item->version);
    VEC_EACH (past, &plan->history.requests) {
        if (past == item->past ||
            (!past->entry.summary.running && past->entry.summary.end_ns < item->version->time_ns))
            continue;
        if (!history_load(&plan->history, past, error))
            return false;
        if (follow(plan, item, past, &live_file))
            return true;
    }
    take_live(plan, item, &live_file);
    return true;
}

/* A later request's version may be longer, if the file was appended to. */
static struct saved_version saved_part(const struct item *item)
{
    struct saved_version part = *item->saved;
    part.state.size = item->version->state.size;
    return part;
}

bool plan_source_matches(const struct restore_plan *plan, const struct item *item, const char *path)
{
    if (item->version->state.size == 0 || (item->source_is_live && equals(item->source, path)))
        return true;
    if (!item->source)
        return false;
    FD_SCOPED file = scratch_open_file(plan->scratch, path, O_RDONLY);
    if (item->saved) {
        const struct saved_version part = saved_part(item);
        return version_matches(&part, file);
    }
    FD_SCOPED source = scratch_open_file(plan->scratch, item->source, O_RDONLY);
    return blob_same_bytes(source, file, item->version->state.size);
}

static bool stamp(int fd, const struct state *desired)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, desired->mtime};
    return state_write(fd, desired) && futimens(fd, times) == 0;
}

bool write_time(int folder, const char *name, const struct state *desired)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, desired->mtime};
    return utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool fill(const struct restore_plan *plan, const struct item *item, int fd)
{
    if (item->desired->size == 0)
        return true;
    if (item->saved) {
        const struct saved_version part = saved_part(item);
        return version_copy(&part, fd);
    }
    FD_SCOPED source = scratch_open_file(plan->scratch, item->copy ? item->copy : item->source, O_RDONLY);
    if (source < 0 || !blob_copy_bytes(source, fd, item->desired->size))
        return false;
    errno = ENODATA; /* If the source has shrunk. */
    return lseek(fd, 0, SEEK_END) == (off_t)item->desired->size;
}

/* Of anything, even what cannot be opened. */
static bool write_metadata(int folder, const char *name, const struct state *desired)
{
    FD_SCOPED fd = openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    return fd >= 0 && write_time(folder, name, desired) && state_write(fd, desired);
}

bool write_new(const struct restore_plan *plan, const struct item *item, int folder, const char *name)
{
    const struct state *desired = item->desired;
    if (S_ISLNK(desired->mode))
        return symlinkat(desired->target, folder, name) == 0 && write_metadata(folder, name, desired);
    if (!S_ISREG(desired->mode))
        return mknodat(folder, name, desired->mode & S_IFMT, 0) == 0 && write_metadata(folder, name, desired);
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && fill(plan, item, fd) && stamp(fd, desired))
        return close(fd) == 0;
    fd_close(&fd);
    return false;
}

bool write_in_place(const struct restore_plan *plan, const struct item *item)
{
    FD_SCOPED fd = scratch_open_file(plan->scratch, item->path, O_WRONLY);
    if (fd < 0 || ftruncate(fd, item->keeps_contents ? (off_t)item->desired->size : 0) != 0 ||
        !(item->keeps_contents || fill(plan, item, fd)))
        return false;
    const int folder = item->copy ? scratch_parent(plan->scratch, item->copy) : -1;
    return !item->copy || (folder >= 0 && unlinkat(folder, path_name(item->copy), 0) == 0);
}

bool write_mode_and_time(const struct restore_plan *plan, const struct item *item)
{
    const int folder = scratch_parent(plan->scratch, item->path);
    return folder >= 0 && write_metadata(folder, path_name(item->path), item->desired);
}
