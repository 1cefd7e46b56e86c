/* cli/lines.h: standard input, a line at a time, in fixed memory. */
#ifndef SAFESH_CLI_LINES_H
#define SAFESH_CLI_LINES_H

#include "base/arena.h"

#include <stdbool.h>

enum { LINES_MAX_BYTES = 1 << 20 };

enum line_status { LINE_FAILED, LINE_END, LINE_TOO_LONG, LINE_WHOLE };

struct lines {
    char *buffer;
    size_t start, end; /* What is read but not yet handed out. */
    bool at_end;
    bool fresh; /* The last line took a read, so it may have been written only just now. */
};

struct lines lines_open(struct arena *arena);
/* A whole line comes without its newline, and lasts until the next call. A longer one is read and dropped.
 * Flushes standard output before it waits, since the writer may be waiting for an answer. */
enum line_status lines_next(struct lines *lines, const char **line, size_t *length);

#endif
