/* A record that parses prints as one that parses alike, and no part of it passes for a whole one.
 * The same bytes are then read as attributes, and as a map of blocks. */
#undef NDEBUG
#include "base/file.h"
#include "base/memfile.h"
#include "undo/journal/blocks.h"
#include "undo/journal/format.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* A memfd takes what a filesystem would, or refuses it. */
static void check_attributes(const char *attributes)
{
    FD_SCOPED fd = memfile_open("", 0);
    assert(fd >= 0);
    (void)!state_write(fd, &(struct state){S_IFREG | 0600, .group = getgid() + 1, .attributes = attributes});
}

/* With no packs beside it, a map can only be one of zeros, and then matches what it writes. */
static void check_map(const char *bytes, size_t size)
{
    char path[] = "/tmp/safesh-map-XXXXXX";
    FD_SCOPED fd = mkstemp(path), copy = memfile_open("", 0);
    BLOCK_READER_SCOPED(map);
    assert(fd >= 0 && copy >= 0 && fd_write_all(fd, bytes, size));
    const bool opened = blocks_open(&map, path, true);
    unlink(path);
    if (!opened)
        return;
    const bool written = blocks_write(&map, copy, map.size);
    assert(written == blocks_are_there(&map) && (!written || blocks_match(&map, copy, map.size)));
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
        if (record.state.attributes)
            check_attributes(record.state.attributes);
        const enum parsed torn = format_parse(bytes + at, used - 1, &record, &(size_t){0});
        assert(torn == PARSED_PART);
    }
    if (size && bytes[0] == 's' && !at)
        check_map(bytes, size);
    return 0;
}
