/* base/table.h: a compact hash table from a string, or two numbers, to a number. It stores no string. */
#ifndef SAFESH_BASE_TABLE_H
#define SAFESH_BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct key {
    uint64_t high, low;
};

/* A zeroed table is empty and ready. */
struct table {
    struct slot *slots;
    size_t count, capacity;
};

/* A 128-bit hash, so that no two strings meet by accident. */
struct key key_of_string(const char *string);
uint64_t key_hash(struct key key);

/* 0 if the key is not there. */
uint64_t table_get(const struct table *table, struct key key);
/* `value` is not 0. */
void table_put(struct table *table, struct key key, uint64_t value);
/* Leaves the table empty and ready again. Suits arena_defer. */
void table_release(void *table);

#endif
