#include "tests/exec/sockets.h"

#include "base/file.h"
#include "tests/exec/script.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

static int open_socket(void)
{
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct timeval limit = {.tv_sec = 20};
    cr_assert_eq(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), 0);
    return fd;
}

static struct sockaddr_in loopback_at(unsigned port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

struct wire_server wire_listen(void)
{
    struct sockaddr_in address = loopback_at(0);
    const int fd = open_socket();
    cr_assert(bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    return (struct wire_server){fd, ntohs(address.sin_port)};
}

int wire_accept(struct wire_server server)
{
    const int fd = accept4(server.fd, NULL, NULL, SOCK_CLOEXEC);
    cr_assert(fd >= 0, "nobody connected");
    return fd;
}

bool wire_has_visitor(struct wire_server server)
{
    return poll(&(struct pollfd){.fd = server.fd, .events = POLLIN}, 1, 0) > 0;
}

int wire_connect(unsigned port)
{
    const struct sockaddr_in address = loopback_at(port);
    const int fd = open_socket();
    cr_assert(connect(fd, (const struct sockaddr *)&address, sizeof address) == 0);
    return fd;
}

void wire_send(int fd, const char *text)
{
    cr_assert(fd_write_all(fd, text, strlen(text)));
}

const char *wire_read(int fd, const char *end)
{
    struct text text = {.arena = &fixture.arena};
    while (!end || !ends_with(text_string(&text), end)) {
        char byte;
        const ssize_t got = read(fd, &byte, 1);
        if (got == 0 && !end)
            break;
        if (got != 1)
            cr_assert_fail("nothing came after: %s", text_string(&text));
        text_add_char(&text, byte);
    }
    return text_string(&text);
}

void wire_expect(int fd, const char *bytes, size_t length)
{
    char *got = arena_alloc(&fixture.arena, length, 1);
    cr_assert(recv(fd, got, length, MSG_WAITALL) == (ssize_t)length);
    cr_assert(memcmp(got, bytes, length) == 0);
}
