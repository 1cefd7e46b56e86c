#include "exec/stdin.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024 };

int feed_open(struct feed *feed, int input)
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
    *feed = (struct feed){input, ends[0], ends[1], start, start};
    return fcntl(feed->writer, F_SETFL, O_NONBLOCK) == 0 ? fcntl(feed->reader, F_DUPFD_CLOEXEC, 0) : -1;
}

void feed_more(struct feed *feed)
{
    char chunk[CHUNK_BYTES];
    const ssize_t got = TEMP_FAILURE_RETRY(pread(feed->file, chunk, sizeof chunk, feed->next));
    const ssize_t put = got > 0 ? write(feed->writer, chunk, (size_t)got) : 0;
    if (put > 0)
        feed->next += put;
    else if (put == 0 || errno != EAGAIN)
        fd_close(&feed->writer);
}

void feed_close(struct feed *feed)
{
    int unread;
    if (feed->reader >= 0 && ioctl(feed->reader, FIONREAD, &unread) == 0 && feed->next - unread > feed->start)
        lseek(feed->file, feed->next - unread, SEEK_SET);
    fd_close(&feed->reader);
    fd_close(&feed->writer);
}
