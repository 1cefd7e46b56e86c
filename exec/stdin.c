#include "exec/stdin.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024 };

int stdin_pipe_open(struct stdin_pipe *stdin_pipe, int input)
{
    struct stat status;
    int ends[2];
    if (input < 0)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fstat(input, &status) != 0)
        return -1;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || S_ISCHR(status.st_mode))
        return fcntl(input, F_DUPFD_CLOEXEC, 0);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    const off_t start = lseek(input, 0, SEEK_CUR);
    *stdin_pipe = (struct stdin_pipe){input, ends[0], ends[1], start, start};
    return fcntl(stdin_pipe->writer, F_SETFL, O_NONBLOCK) == 0 ? fcntl(stdin_pipe->reader, F_DUPFD_CLOEXEC, 0)
                                                               : -1;
}

void stdin_pipe_more(struct stdin_pipe *stdin_pipe)
{
    char chunk[CHUNK_BYTES];
    const ssize_t got = TEMP_FAILURE_RETRY(pread(stdin_pipe->file, chunk, sizeof chunk, stdin_pipe->next));
    const ssize_t put = got > 0 ? write(stdin_pipe->writer, chunk, (size_t)got) : 0;
    if (put > 0)
        stdin_pipe->next += put;
    else if (put == 0 || errno != EAGAIN)
        fd_close(&stdin_pipe->writer);
}

void stdin_pipe_close(struct stdin_pipe *stdin_pipe)
{
    int unread;
    if (stdin_pipe->reader >= 0 && ioctl(stdin_pipe->reader, FIONREAD, &unread) == 0 &&
        stdin_pipe->next - unread > stdin_pipe->start)
        lseek(stdin_pipe->file, stdin_pipe->next - unread, SEEK_SET);
    fd_close(&stdin_pipe->reader);
    fd_close(&stdin_pipe->writer);
}
