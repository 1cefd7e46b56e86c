#include "cli/lines.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 20 };

struct lines lines_open(struct arena *arena)
{
    char *buffer = memory_resize(NULL, LINES_MAX_BYTES + CHUNK_BYTES);
    arena_defer(arena, free, buffer);
    return (struct lines){.buffer = buffer};
}

static bool refill(struct lines *lines)
{
    memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->start = 0;
    if (fflush(stdout) != 0)
        return false;
    const ssize_t got = TEMP_FAILURE_RETRY(read(STDIN_FILENO, lines->buffer + lines->end, CHUNK_BYTES));
    if (got < 0)
        return false;
    lines->end += (size_t)got;
    lines->at_end = got == 0;
    lines->fresh = true;
    return true;
}

enum line_status lines_next(struct lines *lines, const char **line, size_t *length)
{
    lines->fresh = false;
    for (bool too_long = false;;) {
        const size_t held = lines->end - lines->start;
        *line = lines->buffer + lines->start;
        const char *newline = memchr(*line, '\n', held);
        *length = newline ? (size_t)(newline - *line) : held;
        too_long |= *length > LINES_MAX_BYTES;
        if (newline || lines->at_end) {
            lines->start += newline ? *length + 1 : held;
            if (too_long)
                return LINE_TOO_LONG;
            return held > 0 ? LINE_WHOLE : LINE_END;
        }
        if (too_long)
            lines->start = lines->end;
        if (!refill(lines))
            return LINE_FAILED;
    }
}
