#include "base/direct.h"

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
