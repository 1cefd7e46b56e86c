#include "mcp/reader.h"

#include <math.h>
#include <string.h>

const cJSON *reader_id(const cJSON *object, const char *name)
{
    const cJSON *id = json_member(object, name);
    const bool whole = cJSON_IsNumber(id) && fabs(id->valuedouble) <= 0x1p53 &&
                       (double)(int64_t)id->valuedouble == id->valuedouble;
    return whole || cJSON_IsString(id) ? id : NULL;
}

bool reader_take(struct line_reader *reader, const char **bytes, const char *end)
{
    const char *newline = memchr(*bytes, '\n', (size_t)(end - *bytes));
    const size_t length = (size_t)((newline ? newline : end) - *bytes);
    reader->line.arena = &reader->arena;
    reader->too_long |= reader->line.length + length > READER_MAX_BYTES;
    if (!reader->too_long)
        text_add_bytes(&reader->line, *bytes, length);
    *bytes = newline ? newline + 1 : end;
    return newline != NULL;
}

static size_t leading_space(const struct line_reader *reader)
{
    return strspn(text_string(&reader->line), " \t\r");
}

bool reader_is_blank(const struct line_reader *reader)
{
    return !reader->too_long && leading_space(reader) == reader->line.length;
}

/* A request that is refused for a NUL in a string is still JSON, and its sender waits for that id. */
static const cJSON *salvage_id(struct line_reader *reader)
{
    const cJSON *lenient =
        json_own(&reader->arena, cJSON_ParseWithLength(reader->line.bytes, reader->line.length));
    return json_member(lenient, "method") ? reader_id(lenient, "id") : NULL;
}

const cJSON *reader_parse(struct line_reader *reader, const cJSON **id, struct error *error)
{
    *id = NULL;
    if (reader->too_long) {
        error_set(error, false, "it is longer than the limit of %d MiB", READER_MAX_MIB);
        return NULL;
    }
    const char *line = text_string(&reader->line);
    const bool is_batch = line[leading_space(reader)] == '[';
    const cJSON *value =
        (is_batch ? json_parse : json_parse_object)(&reader->arena, line, reader->line.length, error);
    if (!value)
        *id = salvage_id(reader);
    return value;
}

void reader_clear(struct line_reader *reader)
{
    arena_release(&reader->arena);
    *reader = (struct line_reader){0};
}
