#include "undo/journal/blob.h"

#include "base/file.h"
#include "base/table.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { CHUNK = 32 << 10 };

static const char *blob_folder_of(const struct record *record)
{
    return record->flags & FLAG_EXPIRES ? JOURNAL_DISPOSABLE : JOURNAL_KEPT;
}

struct blob_name blob_name(const struct record *record)
{
    struct blob_name name;
    snprintf(name.text, sizeof name.text, "%s/%" PRIu64, blob_folder_of(record), record->blob);
    return name;
}

/* After a failure to make a blob: whether its folder was missing, and is now there. */
static bool made_blob_folder(int folder, const struct record *record)
{
    return errno == ENOENT && mkdirat(folder, blob_folder_of(record), 0700) == 0;
}

bool blob_link(int folder, const struct record *record, int fd)
{
    while (linkat(AT_FDCWD, nofollow_fd_name(fd).text, folder, blob_name(record).text, AT_SYMLINK_FOLLOW) !=
           0)
        if (!made_blob_folder(folder, record))
            return false;
    return true;
}

/* copy_file_range can share blocks, but only within one filesystem. */
bool blob_copy_bytes(int from, int to, uint64_t size)
{
    off_t offset = 0;
    while ((uint64_t)offset < size &&
           copy_file_range(from, &offset, to, NULL, size - (uint64_t)offset, 0) > 0)
        continue;
    ssize_t sent = 1;
    while ((uint64_t)offset < size && sent > 0)
        sent = TEMP_FAILURE_RETRY(sendfile(to, from, &offset, size - (uint64_t)offset));
    return sent >= 0;
}

void blob_remove(int folder, const struct record *record)
{
    const int cause = errno;
    unlinkat(folder, blob_name(record).text, 0);
    errno = cause;
}

bool blob_copy(int folder, const struct record *record, int fd)
{
    FD_SCOPED copy = -1;
    while ((copy = openat(folder, blob_name(record).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) < 0)
        if (!made_blob_folder(folder, record))
            return false;
    if (blob_copy_bytes(fd, copy, record->state.size))
        return true;
    blob_remove(folder, record);
    return false;
}

int blob_open(int folder, const struct record *record)
{
    return openat(folder, blob_name(record).text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
}

bool blob_detach(int folder, const struct record *record, int fd)
{
    struct record copy = *record;
    copy.blob = 0;
    blob_remove(folder, &copy);
    return blob_copy(folder, &copy, fd) &&
           renameat(folder, blob_name(&copy).text, folder, blob_name(record).text) == 0;
}

static bool add_to_sample(uint64_t *sample, int fd, size_t length, uint64_t offset)
{
    unsigned char bytes[CHUNK];
    if (!fd_read_at(fd, bytes, length, (off_t)offset))
        return false;
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, MIN(8, length - at));
        *sample = key_hash((struct key){*sample, word});
    }
    return true;
}

uint64_t blob_sample(int fd, uint64_t size)
{
    uint64_t sample = size;
    const bool read = add_to_sample(&sample, fd, MIN(size, CHUNK), 0) &&
                      (size <= CHUNK || add_to_sample(&sample, fd, CHUNK, size - CHUNK));
    return read ? sample | 1 : 0;
}

bool blob_intact(const struct record *record, int fd, const struct state *now)
{
    if (!state_same_inode(&record->state, now))
        return false;
    if (record->sample)
        return blob_sample(fd, record->state.size) == record->sample;
    return now->size == record->state.size && time_equal(now->mtime, record->state.mtime);
}

bool blob_same_bytes(int left, int right, uint64_t size)
{
    char ours[CHUNK], theirs[CHUNK];
    for (uint64_t offset = 0; offset < size; offset += CHUNK) {
        const size_t length = MIN(size - offset, CHUNK);
        if (!fd_read_at(left, ours, length, (off_t)offset) ||
            !fd_read_at(right, theirs, length, (off_t)offset) || memcmp(ours, theirs, length) != 0)
            return false;
    }
    return true;
}

bool blob_has_writers(int fd)
{
    /* An open during the lease sends a signal. SIGIO would end this process, while SIGURG is ignored. */
    if (fcntl(fd, F_SETSIG, SIGURG) != 0 || fcntl(fd, F_SETLEASE, F_RDLCK) != 0)
        return errno == EAGAIN;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return false;
}
