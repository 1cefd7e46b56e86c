#include "git/reftable.h"

#include <string.h>

enum { HEADER_V1 = 24, HEADER_V2 = 28, BLOCK_HEADER = 4, NAME_MAX_BYTES = 4096 };
enum value_type { VALUE_DELETED, VALUE_OBJECT, VALUE_PEELED, VALUE_SYMBOLIC };

struct reader {
    struct arena *arena;
    const unsigned char *bytes;
    size_t at, end, id_size;
    bool damaged;
};

static size_t big_endian(const unsigned char *bytes, size_t count)
{
    size_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* NULL past the end. */
static const unsigned char *take(struct reader *reader, uint64_t count)
{
    reader->damaged |= count > reader->end - reader->at;
    if (reader->damaged)
        return NULL;
    reader->at += count;
    return reader->bytes + reader->at - count;
}

/* As in a pack's offsets: each continuation also adds one. */
static uint64_t take_number(struct reader *reader)
{
    uint64_t number = 0;
    for (const unsigned char *byte; (byte = take(reader, 1)); number = (number + 1) << 7) {
        number |= *byte & 0x7f;
        if (!(*byte & 0x80))
            break;
    }
    return number;
}

static const char *take_text(struct reader *reader, uint64_t length)
{
    const unsigned char *bytes = take(reader, length);
    return bytes ? arena_copy(reader->arena, (const char *)bytes, length) : "";
}

static const char *take_value(struct reader *reader, uint64_t type)
{
    reader->damaged |= type > VALUE_SYMBOLIC;
    if (type == VALUE_DELETED)
        return NULL;
    if (type == VALUE_SYMBOLIC)
        return arena_printf(reader->arena, "ref: %s", take_text(reader, take_number(reader)));
    const unsigned char *id = take(reader, reader->id_size * (type == VALUE_PEELED ? 2 : 1));
    struct text hex = {.arena = reader->arena};
    for (size_t i = 0; id && i < reader->id_size; i++)
        text_printf(&hex, "%02x", id[i]);
    return text_string(&hex);
}

/* A name is stored as what it adds to a prefix of the one before. */
static bool read_records(struct reader reader, reftable_visitor *visit, void *context)
{
    for (const char *name = ""; reader.at < reader.end;) {
        const uint64_t shared = take_number(&reader), length_and_type = take_number(&reader);
        if (shared > strlen(name) || shared > NAME_MAX_BYTES)
            return false;
        name =
            arena_printf(reader.arena, "%.*s%s", (int)shared, name, take_text(&reader, length_and_type >> 3));
        take_number(&reader); /* When it was written. */
        const char *value = take_value(&reader, length_and_type & 7);
        if (reader.damaged)
            return false;
        visit(context, name, value);
    }
    return true;
}

bool reftable_read(struct arena *arena, const struct text *table, reftable_visitor *visit, void *context)
{
    const unsigned char *bytes = (const unsigned char *)table->bytes;
    if (table->length < HEADER_V2 || memcmp(bytes, "REFT", 4) != 0 || bytes[4] < 1 || bytes[4] > 2)
        return false;
    const size_t id_size = bytes[4] == 2 && memcmp(bytes + HEADER_V1, "s256", 4) == 0 ? 32 : 20;
    /* The blocks of refs come first. The length of the first one includes the file's header. */
    size_t start = 0, at = bytes[4] == 1 ? HEADER_V1 : HEADER_V2;
    while (at + BLOCK_HEADER <= table->length && bytes[at] == 'r') {
        const size_t first = at + BLOCK_HEADER, end = start + big_endian(bytes + at + 1, 3);
        if (end > table->length || end < first + 2)
            return false;
        const size_t restarts = 3 * big_endian(bytes + end - 2, 2) + 2;
        if (restarts > end - first ||
            !read_records((struct reader){arena, bytes, first, end - restarts, id_size, false}, visit,
                          context))
            return false;
        for (at = end; at < table->length && bytes[at] == 0;)
            at++;
        start = at;
    }
    return true;
}
