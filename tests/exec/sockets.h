/* tests/exec/sockets.h: both ends of TCP connections on the host's loopback, played by the test itself. */
#ifndef SAFESH_TESTS_EXEC_SOCKETS_H
#define SAFESH_TESTS_EXEC_SOCKETS_H

#include <stdbool.h>
#include <stddef.h>

struct wire_server {
    int fd;
    unsigned port;
};

/* A call that would wait for ever fails the test. */
struct wire_server wire_listen(void);
int wire_accept(struct wire_server server);
bool wire_has_visitor(struct wire_server server);
int wire_connect(unsigned port);
void wire_send(int fd, const char *text);
/* Up to and with `end`, or with NULL until the stream ends. */
const char *wire_read(int fd, const char *end);
void wire_expect(int fd, const char *bytes, size_t length);

#endif
