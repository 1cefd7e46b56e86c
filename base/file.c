#include "base/file.h"

#include "base/memory.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void fd_close(int *fd)
{
    const int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = cause;
}

static void close_held(void *fd)
{
    fd_close(fd);
}

void fd_hold(struct arena *arena, int fd)
{
    int *held = ARENA_NEW(arena, int);
    *held = fd;
    arena_defer(arena, close_held, held);
}

bool fd_read_all(int fd, size_t limit, struct text *out)
{
    char chunk[8192];
    for (size_t total = 0;;) {
        const ssize_t got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
        if (got <= 0)
            return got == 0;
        total += (size_t)got;
        if (total > limit) {
            errno = EFBIG;
            return false;
        }
        text_add_bytes(out, chunk, (size_t)got);
    }
}

bool file_read(const char *path, size_t limit, struct text *out, struct error *error)
{
    /* Not blocking, so that a FIFO left under the name cannot hang safesh. */
    FD_SCOPED fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd >= 0 && fd_read_all(fd, limit, out))
        return true;
    memory_check_errno();
    if (errno == EFBIG)
        return fail(error, "%s is larger than the limit of %zu bytes", path, limit);
    return fail_errno(error, "cannot read %s", path);
}

bool fd_read_at(int fd, void *bytes, size_t length, off_t offset)
{
    const ssize_t got = TEMP_FAILURE_RETRY(pread(fd, bytes, length, offset));
    if (got >= 0 && (size_t)got < length)
        errno = ENODATA;
    return got == (ssize_t)length;
}

bool fd_next_data(int fd, off_t offset, off_t *data, off_t *hole)
{
    *data = lseek(fd, offset, SEEK_DATA);
    *hole = *data < 0 ? -1 : lseek(fd, *data, SEEK_HOLE);
    if (*hole >= 0)
        return true;
    *data = *hole = INT64_MAX;
    return errno == ENXIO;
}

bool fd_write_at(int fd, const void *bytes, size_t length, off_t offset)
{
    for (size_t done = 0; done < length;) {
        const ssize_t wrote =
            TEMP_FAILURE_RETRY(pwrite(fd, (const char *)bytes + done, length - done, offset + (off_t)done));
        if (wrote < 0)
            return false;
        done += (size_t)wrote;
    }
    return true;
}

bool fd_write_all(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t wrote = TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, length - done));
        if (wrote < 0)
            return false;
        done += (size_t)wrote;
    }
    return true;
}

bool file_replace(const char *path, const void *bytes, size_t length, struct error *error)
{
    ARENA_SCOPED(arena);
    char *draft = arena_printf(&arena, "%s.XXXXXX", path);
    FD_SCOPED fd = mkostemp(draft, O_CLOEXEC);
    if (fd >= 0 && fd_write_all(fd, bytes, length) && rename(draft, path) == 0)
        return true;
    error_set(error, true, "cannot write %s", path);
    if (fd >= 0)
        unlink(draft);
    return false;
}

bool file_real_path(const char *path, char real[static PATH_MAX])
{
    if (realpath(path, real))
        return true;
    memory_check_errno();
    return false;
}

bool folder_make(const char *path, struct error *error)
{
    if (mkdir(path, 0700) == 0 || errno == EEXIST)
        return true;
    if (errno == ENOENT) {
        ARENA_SCOPED(arena);
        if (!folder_make(path_parent(&arena, path), error))
            return false;
        if (mkdir(path, 0700) == 0 || errno == EEXIST)
            return true;
    }
    return fail_errno(error, "cannot make the folder %s", path);
}

bool disk_is_full(void)
{
    return errno == ENOSPC || errno == EDQUOT;
}
