/* store/reverse_lines.h: a file's lines from last to first, at a cost that does not depend on its size. */
#ifndef SAFESH_STORE_REVERSE_LINES_H
#define SAFESH_STORE_REVERSE_LINES_H

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

enum { REVERSE_MAX_LINE = 8 << 20 };

/* Start with `{.fd = fd, .position = size}`. */
struct reverse_lines {
    int fd;
    off_t position; /* Where the line read last begins. At 0 no line is left. */
    off_t block_start;
    size_t block_length;
    char block[4096];
};

/* Fills the empty `line` with the one before `position`, and its newline if it has one.
 * A line over REVERSE_MAX_LINE is passed over, and `line` stays empty. On false errno holds the cause. */
MUST_CHECK bool reverse_lines_read(struct reverse_lines *reader, struct text *line);

#endif
