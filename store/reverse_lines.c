#include "store/reverse_lines.h"

#include "base/file.h"

#include <string.h>
#include <unistd.h>

/* Makes the block hold the byte before `end`. */
static bool load_block(struct reverse_lines *reader, off_t end)
{
    if (end > reader->block_start && end <= reader->block_start + (off_t)reader->block_length)
        return true;
    reader->block_length = end < (off_t)sizeof reader->block ? (size_t)end : sizeof reader->block;
    reader->block_start = end - (off_t)reader->block_length;
    return fd_read_at(reader->fd, reader->block, reader->block_length, reader->block_start);
}

static bool move_to_line_start(struct reverse_lines *reader)
{
    for (off_t end = reader->position - 1; end > 0; end = reader->block_start) {
        if (!load_block(reader, end))
            return false;
        const char *newline = memrchr(reader->block, '\n', (size_t)(end - reader->block_start));
        if (newline) {
            reader->position = reader->block_start + (newline - reader->block) + 1;
            return true;
        }
    }
    reader->position = 0;
    return true;
}

bool reverse_lines_read(struct reverse_lines *reader, struct text *line)
{
    const off_t end = reader->position;
    if (!move_to_line_start(reader))
        return false;
    const size_t length = (size_t)(end - reader->position);
    if (length > REVERSE_MAX_LINE)
        return true;
    line->bytes = arena_alloc(line->arena, length + 1, 1);
    line->length = length;
    line->capacity = length + 1;
    return fd_read_at(reader->fd, line->bytes, length, reader->position);
}
