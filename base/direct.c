#include "base/direct.h"
#include "base/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

int direct_open(int folder, const char *path, int flags, unsigned resolve)
{
    const struct open_how how = {.flags = (unsigned)(flags | O_CLOEXEC),
                                 .mode = flags & O_CREAT ? DEFFILEMODE : 0,
                                 .resolve = resolve | RESOLVE_NO_SYMLINKS};
    return (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
}

int direct_open_file(const char *path, int flags)
{
    int fd = direct_open(AT_FDCWD, path, flags | O_NONBLOCK | O_NOCTTY, 0);
    struct stat status;
    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))) {
        fd_close(&fd);
        errno = EINVAL;
    }
    return fd;
}
