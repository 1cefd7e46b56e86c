#include "store/state.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

int state_open_locked(const char *path, int more_flags, struct error *error)
{
    const int flags = O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | more_flags;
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

const char *state_time(struct arena *arena)
{
    char stamp[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){time(NULL)}, &parts))
        strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return arena_string(arena, stamp);
}
