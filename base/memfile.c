#include "base/memfile.h"

#include "base/file.h"

#include <sys/mman.h>
#include <unistd.h>

int memfile_open(const char *bytes, size_t length)
{
    int fd = memfd_create("safesh", MFD_CLOEXEC);
    if (fd >= 0 && (!fd_write_all(fd, bytes, length) || lseek(fd, 0, SEEK_SET) != 0))
        fd_close(&fd);
    return fd;
}
