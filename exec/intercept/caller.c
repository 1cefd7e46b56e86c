#include "exec/intercept/caller.h"

#include "base/file.h"
#include "base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SMALLEST_PAGE = 4096, USUAL_PATH = 256, STATUS_BYTES = 512 };

bool caller_read(pid_t thread, uint64_t address, void *bytes, size_t length)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): an address in another process */
    const struct iovec here = {bytes, length}, there = {(void *)(uintptr_t)address, length};
    const ssize_t got = process_vm_readv(thread, &here, 1, &there, 1, 0);
    if (got >= 0)
        errno = EFAULT;
    return got == (ssize_t)length;
}

bool caller_read_path(pid_t thread, uint64_t address, char path[PATH_MAX])
{
    for (size_t have = 0, more; have < PATH_MAX; have += more) {
        /* The page after the path's end may be missing. */
        const size_t in_page = SMALLEST_PAGE - (size_t)((address + have) % SMALLEST_PAGE);
        const size_t missing = have ? PATH_MAX - have : USUAL_PATH;
        more = missing < in_page ? missing : in_page;
        if (!caller_read(thread, address + have, path + have, more))
            return false;
        if (memchr(path + have, '\0', more))
            return true;
    }
    errno = ENAMETOOLONG;
    return false;
}

struct proc_path caller_entry(pid_t thread, const char *name)
{
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", thread, name);
    return path;
}

struct proc_path caller_link(pid_t thread, int fd)
{
    if (fd == AT_FDCWD)
        return caller_entry(thread, "cwd");
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", thread, fd);
    return path;
}

static void close_link(struct held_link *held)
{
    if (held->thread)
        fd_close(&held->link);
    held->thread = 0;
}

const char *caller_read_link(struct arena *arena, struct caller_links *links, pid_t thread, int fd)
{
    struct held_link *held = &links->items[((unsigned)thread * 5 + (unsigned)fd) % COUNT_OF(links->items)];
    char path[PATH_MAX];
    /* This also fails if the thread has died, and its number is another's. */
    ssize_t length =
        held->thread == thread && held->fd == fd ? readlinkat(held->link, "", path, sizeof path) : -1;
    if (length < 0) {
        close_link(held);
        const int link = open(caller_link(thread, fd).text, O_PATH | O_NOFOLLOW | O_CLOEXEC);
        if (link < 0)
            return NULL;
        *held = (struct held_link){thread, fd, link};
        length = readlinkat(link, "", path, sizeof path);
    }
    return length < 0 ? NULL : arena_copy(arena, path, (size_t)length);
}

void caller_links_close(struct caller_links *links)
{
    for (size_t i = 0; i < COUNT_OF(links->items); i++)
        close_link(&links->items[i]);
}

static int open_process(pid_t thread)
{
    static const char key[] = "\nTgid:";
    char status[STATUS_BYTES] = "";
    FD_SCOPED file = open(caller_entry(thread, "status").text, O_RDONLY | O_CLOEXEC);
    const char *line = file >= 0 && read(file, status, sizeof status - 1) > 0 ? strstr(status, key) : NULL;
    return line ? (int)syscall(SYS_pidfd_open, strtol(line + strlen(key), NULL, 10), 0) : -1;
}

int caller_open(pid_t thread, int fd)
{
    const int opened = open(caller_link(thread, fd).text, O_PATH | O_CLOEXEC);
    if (opened < 0 && errno == ENOENT)
        errno = EBADF;
    if (opened >= 0 || errno != EACCES)
        return opened;
    FD_SCOPED process = open_process(thread);
    return process < 0 ? -1 : (int)syscall(SYS_pidfd_getfd, process, fd, 0);
}

bool caller_has_id(pid_t thread, bool is_group, uint32_t id)
{
    if (id == UINT32_MAX || id == UINT16_MAX || id == (is_group ? getegid() : geteuid()))
        return true;
    char map[STATUS_BYTES] = "", *at = map;
    FD_SCOPED file = open(caller_entry(thread, is_group ? "gid_map" : "uid_map").text, O_RDONLY | O_CLOEXEC);
    if (file < 0 || read(file, map, sizeof map - 1) <= 0)
        return true;
    /* Each line has the first id inside, the first outside, and a count. */
    while (strchr(at, '\n')) {
        const uint64_t first = strtoull(at, &at, 10);
        (void)strtoull(at, &at, 10);
        if (id - first < strtoull(at, &at, 10))
            return true;
        at = strchrnul(at, '\n');
        at += *at != '\0';
    }
    return false;
}
