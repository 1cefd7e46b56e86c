#include "base/fdpass.h"

#include <string.h>
#include <sys/socket.h>

union rights {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

bool fdpass_send(int socket, const void *bytes, size_t length, int fd)
{
    union rights rights = {.bytes = {0}};
    rights.header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(rights.bytes + CMSG_LEN(0), &fd, sizeof fd);
    const struct msghdr message = {.msg_iov = &(struct iovec){(void *)bytes, length},
                                   .msg_iovlen = 1,
                                   .msg_control = &rights,
                                   .msg_controllen = fd < 0 ? 0 : sizeof rights};
    return sendmsg(socket, &message, MSG_NOSIGNAL) == (ssize_t)length;
}

ssize_t fdpass_receive(int socket, void *bytes, size_t length, int *fd)
{
    union rights rights = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, length},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = sizeof rights};
    const ssize_t got = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    *fd = -1;
    if (got > 0 && rights.header.cmsg_type == SCM_RIGHTS)
        memcpy(fd, rights.bytes + CMSG_LEN(0), sizeof *fd);
    return got;
}
