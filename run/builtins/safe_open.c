#include "run/builtins/safe_open.h"

#include "base/direct.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int safe_open_file(const char *path, int flags)
{
    int fd = direct_open(AT_FDCWD, path, flags | O_NONBLOCK | O_NOCTTY, 0);
    struct stat status;
    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))) {
        fd_close(&fd);
        errno = EINVAL;
    }
    return fd;
}
