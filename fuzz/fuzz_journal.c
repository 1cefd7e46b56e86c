/* A record that parses prints as one that parses alike, and no part of it passes for a whole one. */
#undef NDEBUG
#include "undo/journal/format.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const struct record *record)
{
    ARENA_SCOPED(arena);
    struct text first = {.arena = &arena}, second = {.arena = &arena};
    struct record again;
    size_t used = 0;
    format_print(&first, record);
    const enum parsed parsed = format_parse(first.bytes, first.length, &again, &used);
    assert(parsed == PARSED_WHOLE && used == first.length);
    format_print(&second, &again);
    assert(second.length == first.length && memcmp(first.bytes, second.bytes, first.length) == 0);
    assert(!S_ISLNK(record->state.mode) || record->state.target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = (const char *)data;
    uint64_t version;
    size_t at = 0, used = 0;
    if (size && format_parse_header(bytes, size, &version, &used) == PARSED_WHOLE)
        at = used;
    for (struct record record;
         at < size && format_parse(bytes + at, size - at, &record, &used) == PARSED_WHOLE; at += used) {
        assert(used > 0 && used <= size - at);
        check_round_trip(&record);
        const enum parsed torn = format_parse(bytes + at, used - 1, &record, &(size_t){0});
        assert(torn == PARSED_PART);
    }
    return 0;
}
