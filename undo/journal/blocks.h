/* undo/journal/blocks.h: a large file saved as blocks, of which only the changed ones take space.
 *
 * A saved version is a map with a row for each block: its hash, and where its bytes are. The bytes lie in
 * packs. A new version is compared, block by block, with a base: the last one saved at that path. It refers
 * to the base's packs where the hashes agree, and puts the other blocks into a new pack. A block of zeros
 * needs none.
 *
 * A folder has a hard link to each pack that its maps refer to. So every entry is whole by itself, and the
 * filesystem frees a pack with the last entry that needs it. On failure errno holds the cause. */
#ifndef SAFESH_UNDO_JOURNAL_BLOCKS_H
#define SAFESH_UNDO_JOURNAL_BLOCKS_H

#include "base/error.h"
#include "base/table.h"

#include <stdint.h>

enum { BLOCK_BYTES = 32 << 10, MAP_ROWS = 128 };

/* The first letters of the files' names. */
enum { PREFIX_MAP = 'm', PREFIX_PACK = 'p' };

struct block_row {
    uint64_t hash[2];
    uint64_t pack, index; /* Pack 0 stands for zeros. */
};

/* Reads a saved file, whether that is a map or plain. */
struct block_reader {
    int folder, fd;
    bool is_map;
    uint64_t size;
    struct block_row rows[MAP_ROWS];
    uint64_t first_row, row_count;
    uint64_t pack; /* The one that `pack_fd` has open. */
    int pack_fd;
};

#define BLOCK_READER_SCOPED(name) \
    __attribute__((cleanup(blocks_close))) struct block_reader name = {.folder = -1, .fd = -1, .pack_fd = -1}

MUST_CHECK bool blocks_open(struct block_reader *reader, const char *path, bool is_map);
void blocks_close(struct block_reader *reader);

/* These are for a map, and its first `size` bytes. A block that does not match its hash fails with
 * EBADMSG. */
MUST_CHECK bool blocks_write(struct block_reader *map, int to, uint64_t size);
bool blocks_match(struct block_reader *map, int fd, uint64_t size);
/* Adds the names of the map's packs to `names`, by key_of_string. Adds to `*bytes` the space of those that
 * are new to `names` and that no other folder has. Fails if one is missing. */
MUST_CHECK bool blocks_list_packs(struct block_reader *map, struct table *names, uint64_t *bytes);
bool blocks_are_there(struct block_reader *map);

/* Whether some of a few sampled blocks are the same in the open file, so that `base` would save space. */
bool blocks_resemble(struct block_reader *base, int fd, uint64_t size);

struct block_job {
    int fd; /* The file, open for reading. */
    uint64_t size;
    int folder; /* Where the map goes, under `name`. */
    const char *name;
    struct block_reader *base; /* NULL if there is none. */
    uint64_t max_age; /* In seconds. An older pack is not used again, so its dead blocks go in time. */
    /* Asked before each write to the pack. False stops the job. */
    bool (*may_write)(void *context, uint64_t bytes);
    void *context;
};

/* On success the map and its pack are on disk. On failure neither is left. */
MUST_CHECK bool blocks_save(const struct block_job *job);

#endif
