#include "store/state.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int state_open_locked(const char *path, struct error *error)
{
    const int flags = O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW;
    int fd = open(path, flags, 0600);
    if (fd < 0 && errno == ENOENT) {
        ARENA_SCOPED(arena);
        if (!folder_make(path_parent(&arena, path), error))
            return -1;
        fd = open(path, flags, 0600);
    }
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) != 0) {
        error_set(error, true, "cannot open %s", path);
        fd_close(&fd);
    }
    return fd;
}
