/* Every value holds one of its first `stride` 4-byte pieces at any multiple of the stride. So the search
 * samples only those positions against a Bloom filter, and looks closer at the few that pass. */
#include "secrets/mask.h"

#include "secrets/values.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/param.h>

enum {
    PIECE_BYTES = sizeof(uint32_t),
    STRIDE_MAX = 12,
    FILTER_BITS = 17,
    BUCKET_BITS = 9,
    MASK_DIGITS = 6,
};

struct masked_value {
    const char *bytes;
    size_t length;
    char mask[MASK_BYTES + 1];
    struct masked_value *next_in_bucket, *next;
};

struct masker {
    struct arena *arena;
    struct masked_value *values;
    size_t stride, longest;
    struct masked_value *buckets[1 << BUCKET_BITS]; /* By a value's first piece. */
    unsigned char filter[(1 << FILTER_BITS) / CHAR_BIT];
};

static uint32_t hash_piece(const char *bytes, unsigned bits)
{
    uint32_t piece;
    memcpy(&piece, bytes, sizeof piece);
    return (piece * 0x9e3779b1U) >> (32 - bits);
}

struct masker *masker_open(struct arena *arena)
{
    struct masker *masker = ARENA_NEW(arena, struct masker);
    masker->arena = arena;
    masker->stride = STRIDE_MAX;
    return masker;
}

/* Of the values that begin at `bytes`: the longest that fits, and whether one may go on past `length`. */
static const struct masked_value *value_at(const struct masker *masker, const char *bytes, size_t length,
                                           bool *may_go_on)
{
    const struct masked_value *longest = NULL;
    const bool has_piece = length >= PIECE_BYTES;
    for (const struct masked_value *value = has_piece ? masker->buckets[hash_piece(bytes, BUCKET_BITS)]
                                                      : masker->values;
         value; value = has_piece ? value->next_in_bucket : value->next) {
        if (memcmp(value->bytes, bytes, MIN(length, value->length)) != 0)
            continue;
        if (value->length > length)
            *may_go_on = true;
        else if (!longest || value->length > longest->length)
            longest = value;
    }
    return longest;
}

void masker_add(struct masker *masker, const char *bytes)
{
    const size_t length = strlen(bytes), pieces = MIN(length - PIECE_BYTES + 1, STRIDE_MAX);
    const struct masked_value *known = value_at(masker, bytes, length, &(bool){false});
    if (known && known->length == length)
        return;
    struct masked_value **bucket = &masker->buckets[hash_piece(bytes, BUCKET_BITS)];
    struct masked_value *value = ARENA_NEW(masker->arena, struct masked_value);
    *value = (struct masked_value){arena_string(masker->arena, bytes), length, "", *bucket, masker->values};
    const uint64_t hash = stable_hash(bytes);
    snprintf(value->mask, sizeof value->mask, MASK_PREFIX "%06" PRIx64 "]", (hash ^ hash >> 32) & 0xffffff);
    masker->values = *bucket = value;
    masker->stride = MIN(masker->stride, pieces);
    masker->longest = MAX(masker->longest, length);
    for (size_t i = 0; i < pieces; i++) {
        const uint32_t bit = hash_piece(bytes + i, FILTER_BITS);
        masker->filter[bit / CHAR_BIT] |= (unsigned char)(1U << bit % CHAR_BIT);
    }
}

bool masker_is_empty(const struct masker *masker)
{
    return !masker->values;
}

/* Where the first whole value starts, or `length`. */
static size_t find_whole(const struct masker *masker, const char *bytes, size_t length,
                         const struct masked_value **found)
{
    const size_t stride = masker->stride;
    for (size_t sample = stride - 1; masker->values && sample + PIECE_BYTES <= length; sample += stride) {
        const uint32_t bit = hash_piece(bytes + sample, FILTER_BITS);
        if (!(masker->filter[bit / CHAR_BIT] & 1U << bit % CHAR_BIT))
            continue;
        for (size_t start = sample + 1 - stride; start <= sample; start++)
            if ((*found = value_at(masker, bytes + start, length - start, &(bool){false})))
                return start;
    }
    return length;
}

/* Where the first value starts that the end may have cut, or `length`. */
static size_t find_cut(const struct masker *masker, const char *bytes, size_t length)
{
    for (size_t start = length - MIN(length, masker->longest); start < length; start++) {
        bool may_go_on = false;
        value_at(masker, bytes + start, length - start, &may_go_on);
        if (may_go_on)
            return start;
    }
    return length;
}

size_t masker_apply(const struct masker *masker, const char *bytes, size_t length, bool last,
                    struct text *out)
{
    size_t done = 0, end = last ? length : find_cut(masker, bytes, length);
    for (;;) {
        const struct masked_value *value = NULL;
        const size_t start = done + find_whole(masker, bytes + done, length - done, &value);
        text_add_bytes(out, bytes + done, MIN(start, end) - done);
        if (!value || start >= end)
            return end;
        text_add(out, value->mask);
        done = start + value->length;
        if (done > end)
            end = done + find_cut(masker, bytes + done, length - done);
    }
}

bool masker_passes(const struct masker *masker, const char *bytes, size_t length)
{
    return find_cut(masker, bytes, length) == length &&
           find_whole(masker, bytes, length, &(const struct masked_value *){NULL}) == length;
}

const char *mask_find(const char *string)
{
    for (const char *at = string; (at = strstr(at, MASK_PREFIX)); at++)
        if (strspn(at + strlen(MASK_PREFIX), "0123456789abcdef") == MASK_DIGITS && at[MASK_BYTES - 1] == ']')
            return at;
    return NULL;
}

const char *masker_value(const struct masker *masker, const char *mask)
{
    const char *found = NULL;
    for (const struct masked_value *value = masker->values; value; value = value->next) {
        if (!starts_with(mask, value->mask))
            continue;
        if (found)
            return NULL; /* Two values share the hash, so neither is certain. */
        found = value->bytes;
    }
    return found;
}
