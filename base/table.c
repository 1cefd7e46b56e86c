#include "base/table.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 64, LARGE_CAPACITY = 1 << 17 };

struct slot {
    struct key key;
    uint64_t value;
};

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

struct key key_of_string(const char *string)
{
    const XXH128_hash_t hash = XXH3_128bits(string, strlen(string));
    return (struct key){hash.high64, hash.low64};
}

uint64_t key_hash(struct key key)
{
    return mix(mix(key.high) ^ key.low);
}

/* The slot that has the key, or the free one where it belongs. */
static struct slot *find(const struct table *table, struct key key)
{
    for (size_t i = key_hash(key);; i++) {
        struct slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->value || (slot->key.high == key.high && slot->key.low == key.low))
            return slot;
    }
}

static void grow(struct table *table)
{
    struct table grown = {.count = table->count,
                          .capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY};
    const size_t size = grown.capacity * sizeof *grown.slots;
    grown.slots = memset(memory_resize(NULL, size), 0, size);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            *find(&grown, table->slots[i].key) = table->slots[i];
    free(table->slots);
    *table = grown;
}

uint64_t table_get(const struct table *table, struct key key)
{
    return table->count ? find(table, key)->value : 0;
}

void table_put(struct table *table, struct key key, uint64_t value)
{
    /* A fuller table takes many more probes, which pays only where the memory counts. */
    if (table->count >= (table->capacity < LARGE_CAPACITY ? table->capacity / 2 : table->capacity / 5 * 4))
        grow(table);
    struct slot *slot = find(table, key);
    table->count += !slot->value;
    *slot = (struct slot){key, value};
}

void table_release(void *table)
{
    free(((struct table *)table)->slots);
    *(struct table *)table = (struct table){0};
}
