/* base/fdpass.h: one message over a socket, perhaps with a descriptor. Failures leave errno. */
#ifndef SAFESH_BASE_FDPASS_H
#define SAFESH_BASE_FDPASS_H

#include "base/error.h"

#include <sys/types.h>

/* `fd` is -1 for none. */
MUST_CHECK bool fdpass_send(int socket, const void *bytes, size_t length, int fd);
/* Like read. */
ssize_t fdpass_receive(int socket, void *bytes, size_t length, int *fd);

#endif
