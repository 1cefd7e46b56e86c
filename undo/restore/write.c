#include "undo/restore/write.h"

#include "base/file.h"
#include "base/path.h"
#include "undo/journal/blob.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool stamp(int fd, const struct state *wanted)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, wanted->mtime};
    return fchmod(fd, wanted->mode & ALLPERMS) == 0 && futimens(fd, times) == 0;
}

bool write_time(int folder, const char *name, const struct state *wanted)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, wanted->mtime};
    return utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool fill(const struct restore_plan *plan, const struct item *item, int fd)
{
    if (item->wanted->size == 0)
        return true;
    FD_SCOPED source =
        item->staged ? scratch_open_file(plan->site, item->staged, O_RDONLY) : plan_open_source(plan, item);
    if (source < 0 || !blob_copy_bytes(source, fd, item->wanted->size))
        return false;
    errno = ENODATA; /* If the source has shrunk. */
    return lseek(fd, 0, SEEK_CUR) == (off_t)item->wanted->size;
}

bool write_new(const struct restore_plan *plan, const struct item *item, int folder, const char *name)
{
    const struct state *wanted = item->wanted;
    if (S_ISLNK(wanted->mode))
        return symlinkat(wanted->target, folder, name) == 0 && write_time(folder, name, wanted);
    if (!S_ISREG(wanted->mode))
        return mknodat(folder, name, wanted->mode & S_IFMT, 0) == 0 &&
               fchmodat(folder, name, wanted->mode & ALLPERMS, AT_SYMLINK_NOFOLLOW) == 0 &&
               write_time(folder, name, wanted);
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && fill(plan, item, fd) && stamp(fd, wanted))
        return close(fd) == 0;
    fd_close(&fd);
    return false;
}

bool write_in_place(const struct restore_plan *plan, const struct item *item)
{
    FD_SCOPED fd = scratch_open_file(plan->site, item->path, O_WRONLY);
    if (fd < 0 || ftruncate(fd, item->keeps_contents ? (off_t)item->wanted->size : 0) != 0 ||
        !(item->keeps_contents || fill(plan, item, fd)))
        return false;
    const int folder = item->staged ? scratch_parent(plan->site, item->staged) : -1;
    return !item->staged || (folder >= 0 && unlinkat(folder, path_name(item->staged), 0) == 0);
}

bool write_mode_and_time(const struct restore_plan *plan, const struct item *item)
{
    const int folder = scratch_parent(plan->site, item->path);
    return folder >= 0 && write_time(folder, path_name(item->path), item->wanted) &&
           scratch_chmod(plan->site, item->path, item->wanted->mode);
}
