#include "store/queue_file.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* The name carries the format's version. */
static const char file_name[] = "queue.1";

/* Locks are on single bytes: one for each entry, then one for the contents. */
enum { CONTENTS_LOCK = QUEUE_FILE_ENTRIES, LOCK_TRIES = 20, USUAL_ENTRIES = 31 };

static struct flock byte_lock(short type, size_t byte)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)byte, .l_len = 1};
}

static bool set_lock(const struct queue_file *queue_file, short type, size_t byte)
{
    struct flock lock = byte_lock(type, byte);
    return fcntl(queue_file->fd, F_SETLK, &lock) == 0;
}

static bool is_abandoned(const struct queue_file *queue_file, size_t index)
{
    struct flock lock = byte_lock(F_WRLCK, index);
    return &queue_file->file.entries[index] != queue_file->own &&
           fcntl(queue_file->fd, F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

static size_t bytes_for(size_t entries)
{
    return offsetof(struct queue_contents, entries) + entries * sizeof(struct queue_entry);
}

bool queue_file_open(struct queue_file *queue_file, const char *state_folder, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = path_join(&arena, state_folder, file_name);
    const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW;
    queue_file->own = NULL;
    queue_file->fd = open(path, flags);
    if (queue_file->fd < 0 && errno == ENOENT) {
        if (!folder_make(state_folder, error))
            return false;
        queue_file->fd = open(path, flags | O_CREAT, 0600);
    }
    return queue_file->fd >= 0 || fail_errno(error, "cannot open %s", path);
}

static bool lock_contents(const struct queue_file *queue_file)
{
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
        if (set_lock(queue_file, F_WRLCK, CONTENTS_LOCK))
            return true;
        if (errno != EAGAIN && errno != EACCES)
            return false;
        poll(NULL, 0, 1);
    }
    errno = EAGAIN;
    return false;
}

/* What a new or shortened file lacks reads as zeros. */
static bool read_entries(struct queue_file *queue_file, size_t count)
{
    const size_t wanted = bytes_for(count);
    const ssize_t got = pread(queue_file->fd, &queue_file->file, wanted, 0);
    if (got < 0)
        return false;
    memset((char *)&queue_file->file + got, 0, wanted - (size_t)got);
    queue_file->file.used = MIN(queue_file->file.used, QUEUE_FILE_ENTRIES);
    return true;
}

static void free_abandoned(struct queue_file *queue_file)
{
    struct queue_contents *file = &queue_file->file;
    for (size_t i = 0; i < file->used; i++)
        if (file->entries[i].state != QUEUE_ENTRY_FREE && is_abandoned(queue_file, i))
            file->entries[i] = (struct queue_entry){0};
    while (file->used && file->entries[file->used - 1].state == QUEUE_ENTRY_FREE)
        file->used--;
}

static bool unlock_contents(const struct queue_file *queue_file, bool worked)
{
    const int cause = errno;
    if (!set_lock(queue_file, F_UNLCK, CONTENTS_LOCK))
        return false;
    errno = cause;
    return worked;
}

bool queue_file_begin(struct queue_file *queue_file)
{
    struct queue_contents *file = &queue_file->file;
    const struct queue_entry own = queue_file->own ? *queue_file->own : (struct queue_entry){0};
    if (!lock_contents(queue_file))
        return false;
    const bool read = read_entries(queue_file, USUAL_ENTRIES) &&
                      (file->used <= USUAL_ENTRIES || read_entries(queue_file, file->used));
    if (queue_file->own) { /* Our own entry survives a deleted or damaged file. */
        *queue_file->own = own;
        file->used = MAX(file->used, (uint64_t)(queue_file->own - file->entries) + 1);
    }
    if (!read)
        return unlock_contents(queue_file, false);
    free_abandoned(queue_file);
    return true;
}

bool queue_file_add(struct queue_file *queue_file, struct queue_entry entry)
{
    struct queue_contents *file = &queue_file->file;
    QUEUE_FILE_EACH (other, queue_file)
        entry.ticket = MAX(entry.ticket, other->ticket + 1);
    for (size_t i = 0; i < QUEUE_FILE_ENTRIES; i++) {
        if (i == file->used)
            file->entries[file->used++] = (struct queue_entry){0};
        if (file->entries[i].state == QUEUE_ENTRY_FREE && set_lock(queue_file, F_WRLCK, i)) {
            queue_file->own = &file->entries[i];
            *queue_file->own = entry;
            return true;
        }
    }
    errno = EUSERS;
    return unlock_contents(queue_file, false);
}

bool queue_file_commit(struct queue_file *queue_file)
{
    const size_t length = bytes_for(queue_file->file.used);
    errno = ENOSPC; /* The cause of a short write. */
    return unlock_contents(queue_file,
                           pwrite(queue_file->fd, &queue_file->file, length, 0) == (ssize_t)length);
}

void queue_file_close(struct queue_file *queue_file)
{
    fd_close(&queue_file->fd);
    queue_file->own = NULL;
}
