/* mcp/reader.h: cuts a stream of bytes into lines, and reads a line as JSON-RPC. */
#ifndef SAFESH_MCP_READER_H
#define SAFESH_MCP_READER_H

#include "base/json.h"
#include "base/text.h"

enum { READER_MAX_MIB = 16, READER_MAX_BYTES = READER_MAX_MIB * 1024 * 1024 };

/* Starts as `{0}`, and is never copied. */
struct line_reader {
    struct arena arena;
    struct text line;
    bool too_long;
};

/* Takes bytes up to the first newline, and moves `*bytes` past them. True if that ended a line. */
bool reader_take(struct line_reader *reader, const char **bytes, const char *end);
bool reader_is_blank(const struct line_reader *reader);
/* The line's object or array. On failure, `*id` is the request's id if one can be made out. */
MUST_CHECK const cJSON *reader_parse(struct line_reader *reader, const cJSON **id, struct error *error);
/* Frees the line and what was parsed from it. */
void reader_clear(struct line_reader *reader);

/* NULL unless the member is a string or a whole number, as ids and tokens are. */
const cJSON *reader_id(const cJSON *object, const char *name);

#endif
